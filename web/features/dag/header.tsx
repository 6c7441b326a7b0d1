import { ActionIcon, Badge, Button, Group, Text } from "@mantine/core";
import { Play, Trash2 } from "lucide-react";
import { type ReactNode, useState } from "react";
import { useCan } from "@/data/session.ts";
import { type Fact, Facts } from "@/ui/facts.tsx";
import { Link, TextLink } from "@/ui/link.tsx";
import { Problem } from "@/ui/notice.tsx";
import { PageHeader } from "@/ui/page-header.tsx";
import { paths } from "@/ui/paths.ts";
import { StateMark } from "@/ui/state.tsx";
import { RelativeTime } from "@/ui/time.tsx";
import { DeleteDagDialog } from "../dag-controls/delete-dialog.tsx";
import { FavouriteButton } from "../dag-controls/favourites.tsx";
import { PauseSwitch } from "../dag-controls/pause-switch.tsx";
import { useScheduleInWords } from "../dag-controls/schedule.ts";
import { useT } from "./messages.ts";
import type { Dag } from "./query.ts";

export function DagHeader({ dag }: { dag: Dag }): ReactNode {
  const t = useT();
  const can = useCan();
  const [isDeleting, setDeleting] = useState(false);
  const { dagId, importError } = dag;
  const actions = (
    <>
      <FavouriteButton dagId={dagId} />
      {can("delete_dags", dagId) && (
        <ActionIcon
          c="dimmed"
          aria-label={t("delete", { dagId })}
          title={t("delete", { dagId })}
          onClick={() => setDeleting(true)}
        >
          <Trash2 size={15} />
        </ActionIcon>
      )}
      {can("trigger_dags", dagId) && !dag.isRemoved && (
        <Button component={Link} href={paths.trigger(dagId)} leftSection={<Play size={14} />}>
          {t("trigger")}
        </Button>
      )}
    </>
  );
  return (
    <>
      <PageHeader
        title={dagId}
        crumbs={[{ label: t("dags"), href: paths.dags }]}
        badge={<PauseSwitch dagId={dagId} isPaused={dag.isPaused} />}
        description={dag.description}
        actions={actions}
      />
      {dag.isRemoved && <Problem title={t("removed")} />}
      {importError && (
        <Problem title={t("importError", { filename: importError.filename })}>{importError.message}</Problem>
      )}
      {dag.scheduleErrors.nodes.map(({ stage, message }) => (
        <Problem key={stage} title={t("scheduleError")}>
          {message}
        </Problem>
      ))}
      <Summary dag={dag} />
      {isDeleting && <DeleteDagDialog dag={dag} onClose={() => setDeleting(false)} />}
    </>
  );
}

function Summary({ dag }: { dag: Dag }): ReactNode {
  const t = useT();
  const inWords = useScheduleInWords();
  const { dagId, schedule, nextRunAt, tags } = dag;
  const [run] = dag.runs.nodes;
  const when = (
    <>
      {inWords(schedule)}{" "}
      <Text span size="xs" c="dimmed">
        {schedule && dag.timezone}
      </Text>
    </>
  );
  const lastRun = run && (
    <Group gap={6} wrap="nowrap">
      <StateMark state={run.state} size={16} />
      <TextLink href={paths.run({ dagId, runId: run.runId })}>
        <RelativeTime value={run.startDate ?? run.queuedAt} />
      </TextLink>
    </Group>
  );
  const badges = tags.length > 0 && (
    <Group gap={4} mih={19}>
      {tags.map((tag) => (
        <Badge key={tag} size="sm" c="dimmed">
          {tag}
        </Badge>
      ))}
    </Group>
  );
  const facts: Fact[] = [
    [t("schedule"), when],
    [t("lastRun"), lastRun],
    [t("nextRun"), dag.isPaused ? t("paused") : nextRunAt && <RelativeTime value={nextRunAt} />],
    [
      t("holds"),
      dag.holds.totalCount > 0 && (
        <TextLink href={`${paths.dag(dagId)}?tab=plan`} c="var(--warning)" underline="always">
          {t("holdCount", { count: dag.holds.totalCount })}
        </TextLink>
      ),
    ],
    [t("owner"), dag.owner],
    [t("version"), dag.dagVersion],
    [t("tags"), badges],
  ];
  return <Facts facts={facts} mb="xs" />;
}
