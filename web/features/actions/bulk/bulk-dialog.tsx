import { Text } from "@mantine/core";
import { type ReactNode, useId, useState } from "react";
import { useLoad } from "@/data/query.ts";
import { ConfirmDialog } from "@/ui/confirm-dialog.tsx";
import { Loaded } from "@/ui/feedback.tsx";
import { useT } from "../messages.ts";
import { OptionBoxes, type Options } from "../options.tsx";
import { PreviewList } from "../preview.tsx";
import { fullName, type PlannedStep, type Previewed, type Target } from "./plans.ts";
import { ProgressDialog, useWork } from "./progress-dialog.tsx";

export interface BulkAction<Row> {
  label: string;
  words: (count: number) => { title: string; text: string; confirm: string };
  isDestructive?: boolean;
  options?: Options;
  /** Whether the user may do it to this row, in its state. */
  applies: (row: Row) => boolean;
  plan: (rows: Row[], options: Options) => PlannedStep[];
}

const mostDryRuns = 100;

async function touchedBy(steps: PlannedStep[]): Promise<Previewed[]> {
  const touched = new Map<string, Previewed>();
  for (const { dryRun } of steps) for (const row of (await dryRun?.()) ?? []) touched.set(row.name, row);
  return [...touched.values()];
}

interface Props<Row> {
  action: BulkAction<Row>;
  /** As they were when the action was chosen. It acts on these alone, whatever matches later. */
  chosen: Row[];
  onDone: () => void;
  onClose: () => void;
}

export function BulkDialog<Row extends Target>({ action, chosen, onDone, onClose }: Props<Row>): ReactNode {
  const t = useT();
  const [options, setOptions] = useState(action.options ?? {});
  const work = useWork(onDone);
  const [rows] = useState(() => chosen.filter(action.applies));
  const { title, text, confirm } = action.words(rows.length);
  const steps = work.tally ? [] : action.plan(rows, options);
  const reachesFurther = steps.some((step) => step.dryRun);
  const hasDryRun = reachesFurther && steps.length <= mostDryRuns;
  const dryRun = useLoad(["dry run", useId(), options], () => touchedBy(steps), {
    enabled: hasDryRun,
    refreshMs: false,
  });
  if (work.tally)
    return <ProgressDialog title={confirm} tally={work.tally} onStop={work.stop} onClose={onClose} />;

  const isOfTasks = rows.some((row) => "taskId" in row);
  const preview = hasDryRun ? (
    <Loaded query={dryRun}>
      {(touched) => <PreviewList heading={t("touches", { count: touched.length })} rows={touched} />}
    </Loaded>
  ) : (
    <PreviewList
      heading={
        rows.length === 0
          ? t("noneApplies")
          : reachesFurther
            ? t("notPreviewed")
            : t(isOfTasks ? "theInstances" : "theRuns", { count: rows.length })
      }
      rows={rows.map((row) => ({ name: fullName(row), state: row.state }))}
    />
  );
  return (
    <ConfirmDialog
      title={title}
      confirmLabel={confirm}
      isDestructive={action.isDestructive}
      isDisabled={rows.length === 0 || (hasDryRun && (dryRun.isOutdated || !dryRun.data?.length))}
      preview={preview}
      onConfirm={() => work.start(steps)}
      staysOpen
      onClose={onClose}
    >
      {text}
      {rows.length < chosen.length && (
        <Text mt="xs">{t("leftOut", { count: chosen.length - rows.length })}</Text>
      )}
      {action.options && <OptionBoxes value={options} onChange={setOptions} />}
    </ConfirmDialog>
  );
}
