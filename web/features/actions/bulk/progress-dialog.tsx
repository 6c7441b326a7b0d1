import { Button, Modal, Progress, Stack, Text } from "@mantine/core";
import { type ReactNode, useEffect, useRef, useState } from "react";
import { useAction } from "@/data/mutation.ts";
import { ApiError } from "@/data/request.ts";
import { showSuccess } from "@/ui/feedback.tsx";
import { useT } from "../messages.ts";

/** One request, which deals with `size` of the chosen rows. */
export interface Step {
  name: string;
  size: number;
  act: () => Promise<unknown>;
}

interface Tally {
  done: number;
  total: number;
  failures: { name: string; size: number; message: string }[];
  isOver: boolean;
}

export interface Work {
  tally: Tally | undefined;
  start: (steps: Step[]) => Promise<void>;
  stop: () => void;
}

const sizeOf = (steps: { size: number }[]): number => steps.reduce((sum, { size }) => sum + size, 0);

/** Takes steps in order. A refusal is noted and the rest go on; a lost server or leaving the page ends it. */
export function useWork(onAllDone: () => void): Work {
  const t = useT();
  const [tally, setTally] = useState<Tally>();
  const isStopped = useRef(false);
  useEffect(() => () => void (isStopped.current = true), []);
  const { mutateAsync } = useAction(async (steps: Step[]) => {
    isStopped.current = false;
    let now: Tally = { done: 0, total: sizeOf(steps), failures: [], isOver: false };
    for (const { name, size, act } of steps) {
      if (isStopped.current) break;
      setTally(now);
      try {
        await act();
        now = { ...now, done: now.done + size };
      } catch (error) {
        now = { ...now, failures: [...now.failures, { name, size, message: (error as Error).message }] };
        if (error instanceof ApiError && error.code === "UNAVAILABLE") break;
      }
    }
    setTally({ ...now, isOver: true });
    if (now.done < now.total) return;
    showSuccess(t("progress", { done: now.done, total: now.total }));
    onAllDone();
  });
  return { tally, start: mutateAsync, stop: () => void (isStopped.current = true) };
}

interface Props {
  title: string;
  tally: Tally;
  onStop: () => void;
  onClose: () => void;
}

export function ProgressDialog({ title, tally, onStop, onClose }: Props): ReactNode {
  const t = useT();
  const { done, total, failures, isOver } = tally;
  const progress = t("progress", { done, total });
  return (
    <Modal opened title={title} size="lg" closeOnClickOutside={false} onClose={isOver ? onClose : onStop}>
      <Stack gap="sm">
        <Progress value={((done + sizeOf(failures)) / total) * 100} aria-label={progress} />
        <Text className="figures">{progress}</Text>
        {failures.length > 0 && (
          <Stack gap={4} mah="40vh" tabIndex={0} style={{ overflow: "auto", overflowWrap: "anywhere" }}>
            <Text role="alert" c="red" fw={600}>
              {t("notDone", { count: sizeOf(failures) })}
            </Text>
            {failures.slice(0, 200).map(({ name, message }, index) => (
              <Text key={index}>
                <b>{name}</b> {message}
              </Text>
            ))}
          </Stack>
        )}
        <Button variant="default" ml="auto" data-autofocus onClick={isOver ? onClose : onStop}>
          {t(isOver ? "close" : "stop")}
        </Button>
      </Stack>
    </Modal>
  );
}
