import type { ComponentProps, ReactNode } from "react";
import { PageHeader } from "@/ui/page-header.tsx";
import { type InstanceIds, paths } from "@/ui/paths.ts";
import { nameOf } from "../actions/operations.ts";
import { useT } from "./messages.ts";

type Props = { ids: InstanceIds } & Omit<ComponentProps<typeof PageHeader>, "title" | "crumbs">;

export function TaskHeader({ ids, ...rest }: Props): ReactNode {
  const t = useT();
  const crumbs = [
    { label: t("dags"), href: paths.dags },
    { label: ids.dagId, href: paths.dag(ids.dagId) },
    { label: ids.runId, href: paths.run(ids) },
    ...(ids.mapIndex < 0 ? [] : [{ label: ids.taskId, href: paths.task({ ...ids, mapIndex: -1 }) }]),
  ];
  return <PageHeader title={nameOf(ids)} crumbs={crumbs} {...rest} />;
}
