"use client";
import { Button } from "@mantine/core";
import { Workflow } from "lucide-react";
import { type ReactNode, useState } from "react";
import { useAction } from "@/data/mutation.ts";
import { useCan } from "@/data/session.ts";
import { EmptyState } from "@/ui/feedback.tsx";
import { PageHeader } from "@/ui/page-header.tsx";
import { DataTable } from "@/ui/table/data-table.tsx";
import { DeleteDagDialog } from "../dag-controls/delete-dialog.tsx";
import { setPaused } from "../dag-controls/pause-switch.tsx";
import { useColumns } from "./columns.tsx";
import { DagFilters } from "./filters.tsx";
import { useT } from "./messages.ts";
import { type Dag, useDagList } from "./query.ts";

export function DagListPage(): ReactNode {
  const t = useT();
  const can = useCan();
  const { list, query } = useDagList();
  const [toDelete, setToDelete] = useState<Dag>();
  const columns = useColumns(setToDelete);
  return (
    <>
      <PageHeader title={t("title")} />
      <DagFilters list={list} />
      <DataTable
        label={t("title")}
        query={query}
        connection={(data) => data.dags}
        list={list}
        columns={columns}
        rowKey={(dag) => dag.dagId}
        empty={
          <EmptyState icon={Workflow} title={t("empty")}>
            {t("emptyHint")}
          </EmptyState>
        }
        bulkActions={can("operate_dags") ? (dags) => <PauseButtons dags={dags} /> : undefined}
      />
      {toDelete && <DeleteDagDialog dag={toDelete} onClose={() => setToDelete(undefined)} />}
    </>
  );
}

function PauseButtons({ dags }: { dags: Dag[] }): ReactNode {
  const t = useT();
  const change = useAction((pause: boolean) => Promise.all(dags.map(({ dagId }) => setPaused(dagId, pause))));
  return [true, false].map((pause) => (
    <Button
      key={String(pause)}
      size="xs"
      variant="default"
      disabled={change.isPending}
      onClick={() => change.mutate(pause)}
    >
      {t(pause ? "pause" : "unpause")}
    </Button>
  ));
}
