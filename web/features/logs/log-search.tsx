import { ActionIcon, Group, Text, TextInput } from "@mantine/core";
import { useHotkeys } from "@mantine/hooks";
import { ChevronDown, ChevronUp, Search } from "lucide-react";
import { type ReactNode, useRef } from "react";
import { useT } from "./messages.ts";

interface Props {
  value: string;
  onChange: (value: string) => void;
  /** The place of the current match among them all, from 0. */
  position: number;
  count: number;
  isComplete: boolean;
  onMove: (position: number) => void;
}

export function LogSearch({ value, onChange, position, count, isComplete, onMove }: Props): ReactNode {
  const t = useT();
  const input = useRef<HTMLInputElement>(null);
  // The browser's own search would see only the lines on the screen. A second press still opens it.
  useHotkeys([["mod+F", () => input.current?.select()]]);
  const step = (by: number): void => void (count > 0 && onMove((position + by + count) % count));
  return (
    <Group gap={4} flex="1 1 240px" wrap="nowrap">
      <TextInput
        ref={input}
        type="search"
        size="xs"
        flex="0 1 280px"
        aria-label={t("search")}
        placeholder={t("search")}
        leftSection={<Search size={13} />}
        value={value}
        onChange={(event) => onChange(event.currentTarget.value)}
        onKeyDown={(event) => {
          if (event.key === "Enter" && !event.nativeEvent.isComposing) step(event.shiftKey ? -1 : 1);
        }}
      />
      {value && (
        <>
          <ActionIcon aria-label={t("previousMatch")} disabled={count === 0} onClick={() => step(-1)}>
            <ChevronUp size={16} />
          </ActionIcon>
          <ActionIcon aria-label={t("nextMatch")} disabled={count === 0} onClick={() => step(1)}>
            <ChevronDown size={16} />
          </ActionIcon>
          <Text role="status" size="xs" c="dimmed" className="figures">
            {count > 0
              ? t("matches", { at: position + 1, count }) + (isComplete ? "" : "…")
              : t(isComplete ? "noMatch" : "searching")}
          </Text>
        </>
      )}
    </Group>
  );
}
