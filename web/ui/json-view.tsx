import { ActionIcon, Box, Code, CopyButton } from "@mantine/core";
import { stringify } from "lossless-json";
import { Check, Copy } from "lucide-react";
import type { ReactNode } from "react";
import { useT } from "./messages.ts";

/** Text as it is, with a button that copies it. */
export function CodeBlock({ text }: { text: string }): ReactNode {
  const t = useT();
  return (
    <Box pos="relative">
      <Code
        block
        tabIndex={0}
        mah={480}
        pr={40}
        bg="var(--canvas)"
        style={{ whiteSpace: "pre-wrap", overflowWrap: "anywhere" }}
      >
        {text}
      </Code>
      {/* Browsers have no clipboard for a page that came over plain http from another machine. */}
      {isSecureContext && (
        <CopyButton value={text}>
          {({ copied, copy }) => (
            <ActionIcon
              pos="absolute"
              top={5}
              right={5}
              aria-label={t(copied ? "copied" : "copy")}
              onClick={copy}
            >
              {copied ? <Check size={14} /> : <Copy size={14} />}
            </ActionIcon>
          )}
        </CopyButton>
      )}
    </Box>
  );
}

/** Numbers keep all their digits. */
export function JsonView({ value }: { value: unknown }): ReactNode {
  return <CodeBlock text={stringify(value, undefined, 2) ?? ""} />;
}
