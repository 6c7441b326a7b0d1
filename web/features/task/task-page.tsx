"use client";
import { Button } from "@mantine/core";
import { SearchX } from "lucide-react";
import type { ReactNode } from "react";
import { useQuery } from "@/data/query.ts";
import { EmptyState, Loaded } from "@/ui/feedback.tsx";
import { Link } from "@/ui/link.tsx";
import { type InstanceIds, paths, useRouteIds } from "@/ui/paths.ts";
import { InstanceView } from "./instance-view.tsx";
import { MappedView } from "./mapped-view.tsx";
import { useT } from "./messages.ts";
import { TaskPageQuery } from "./query.ts";
import { TaskHeader } from "./task-header.tsx";

export function TaskPage(): ReactNode {
  const ids = useRouteIds();
  // Nothing of one task, such as its log, may stay on the page of the next.
  return <Task key={paths.task(ids)} ids={ids} />;
}

function Task({ ids }: { ids: InstanceIds }): ReactNode {
  const t = useT();
  const query = useQuery(TaskPageQuery, ids);
  return (
    <Loaded query={query}>
      {({ dagRun: run, taskInstance: instance }) => {
        if (run && instance) return <InstanceView ids={ids} run={run} instance={instance} />;
        if (run?.anyItem.nodes.length && ids.mapIndex < 0) return <MappedView ids={ids} run={run} />;
        const back = run && (
          <Button variant="default" component={Link} href={paths.run(ids)}>
            {t("toRun")}
          </Button>
        );
        return (
          <>
            <TaskHeader ids={ids} />
            <EmptyState icon={SearchX} title={t("notFound")} action={back}>
              {t("notFoundHint")}
            </EmptyState>
          </>
        );
      }}
    </Loaded>
  );
}
