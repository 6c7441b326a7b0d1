import {
  Button,
  Checkbox,
  Group,
  Modal,
  MultiSelect,
  NumberInput,
  Select,
  Stack,
  Text,
  Textarea,
  TextInput,
} from "@mantine/core";
import { type ReactNode, useState } from "react";
import { graphql } from "@/data/graphql.ts";
import { useMutation } from "@/data/mutation.ts";
import { parseExactly } from "@/data/request.ts";
import { showSuccess } from "@/ui/feedback.tsx";
import { formatTime, useNow } from "@/ui/time.tsx";
import type { Dag } from "../dag/query.ts";
import { useStructure } from "../task-tree/structure.ts";
import { useT } from "./messages.ts";
import { Preview } from "./preview.tsx";

const CreateBackfill = graphql(`
  mutation CreateBackfill(
    $dagId: String!
    $fromDate: String!
    $toDate: String!
    $reprocessBehavior: String
    $maxActiveRuns: Int
    $runBackwards: Boolean
    $taskIds: [String]
    $conf: JSON
    $dryRun: Boolean!
  ) {
    backfill(
      dagId: $dagId
      fromDate: $fromDate
      toDate: $toDate
      reprocessBehavior: $reprocessBehavior
      maxActiveRuns: $maxActiveRuns
      runBackwards: $runBackwards
      taskIds: $taskIds
      conf: $conf
      dryRun: $dryRun
    ) {
      backfillId
    }
  }
`);

/** Undefined for none, and null for text that is no JSON object. */
function confOf(text: string): unknown {
  if (text.trim() === "") return undefined;
  try {
    return text.trim().startsWith("{") ? parseExactly(text) : null;
  } catch {
    return null;
  }
}

/** A backfill can be started only after a dry run of the same values. */
export function CreateDialog({ dag, onClose }: { dag: Dag; onClose: () => void }): ReactNode {
  const t = useT();
  const zone = dag.timezone ?? "UTC";
  const now = useNow(60_000);
  const daysAgo = (days: number): string => formatTime(now - days * 86_400_000, zone).slice(0, 10);
  const [form, setForm] = useState({
    fromDate: daysAgo(7),
    toDate: daysAgo(1),
    reprocessBehavior: "none",
    maxActiveRuns: "" as string | number,
    runBackwards: false,
    taskIds: [] as string[],
    conf: "",
  });
  const tasks = useStructure(dag).data?.tasks ?? [];
  const dryRun = useMutation(CreateBackfill);
  const create = useMutation(CreateBackfill);
  const previewId = dryRun.data?.backfill?.backfillId;
  const conf = confOf(form.conf);

  function change(changes: Partial<typeof form>): void {
    setForm({ ...form, ...changes });
    dryRun.reset();
  }

  const order = {
    ...form,
    dagId: dag.dagId,
    maxActiveRuns: Number(form.maxActiveRuns) || undefined,
    taskIds: form.taskIds.length > 0 ? form.taskIds : undefined,
    conf,
  };

  function finish(): void {
    showSuccess(t("started"));
    onClose();
  }

  return (
    <Modal opened onClose={onClose} title={t("create")} size="lg">
      <form
        onSubmit={(event) => {
          event.preventDefault();
          dryRun.mutate({ ...order, dryRun: true });
        }}
      >
        <Stack gap="sm">
          <div>
            <Group grow gap="sm">
              {(["fromDate", "toDate"] as const).map((bound) => (
                <TextInput
                  key={bound}
                  required
                  withAsterisk={false}
                  label={t(bound === "fromDate" ? "from" : "to")}
                  placeholder="YYYY-MM-DD HH:mm"
                  value={form[bound]}
                  onChange={(event) => change({ [bound]: event.currentTarget.value })}
                />
              ))}
            </Group>
            <Text size="xs" c="dimmed" mt={4}>
              {t("boundsHint", { zone })}
            </Text>
          </div>
          <Group grow gap="sm" align="end">
            <Select
              label={t("existing")}
              allowDeselect={false}
              data={[
                { value: "none", label: t("none") },
                { value: "failed", label: t("rerunFailed") },
                { value: "completed", label: t("completed") },
              ]}
              value={form.reprocessBehavior}
              onChange={(behavior) => change({ reprocessBehavior: behavior ?? "none" })}
            />
            <NumberInput
              label={t("maxActiveRuns")}
              placeholder={t("automatic")}
              min={1}
              allowDecimal={false}
              hideControls
              value={form.maxActiveRuns}
              onChange={(maxActiveRuns) => change({ maxActiveRuns })}
            />
          </Group>
          <MultiSelect
            label={t("tasks")}
            placeholder={form.taskIds.length > 0 ? undefined : t("allTasks")}
            searchable
            limit={100}
            data={tasks.map(({ taskId }) => taskId)}
            value={form.taskIds}
            onChange={(taskIds) => change({ taskIds })}
          />
          <Textarea
            label={t("conf")}
            autosize
            maxRows={8}
            error={conf === null && t("badConf")}
            styles={{ input: { fontFamily: "var(--mantine-font-family-monospace)" } }}
            value={form.conf}
            onChange={(event) => change({ conf: event.currentTarget.value })}
          />
          <Checkbox
            label={t("backwards")}
            checked={form.runBackwards}
            onChange={(event) => change({ runBackwards: event.currentTarget.checked })}
          />
          {previewId !== undefined && <Preview backfillId={previewId} zone={zone} />}
          <Group justify="end" gap="xs">
            <Button type="submit" variant="default" disabled={conf === null} loading={dryRun.isPending}>
              {t("preview")}
            </Button>
            <Button
              disabled={previewId === undefined}
              loading={create.isPending}
              onClick={() => create.mutate({ ...order, dryRun: false }, { onSuccess: finish })}
            >
              {t("start")}
            </Button>
          </Group>
        </Stack>
      </form>
    </Modal>
  );
}
