import { Badge, VisuallyHidden } from "@mantine/core";
import type { ReactNode } from "react";
import { graphql } from "@/data/graphql.ts";
import { useQuery } from "@/data/query.ts";
import { useT } from "./messages.ts";
import { forMe } from "./query.ts";

const Count = graphql(`
  query ApprovalCount($filter: ApprovalFilter) {
    approvals(filter: $filter, first: 1) {
      totalCount
    }
  }
`);

/** How many requests the user may decide, for the navigation. */
export function ApprovalCount(): ReactNode {
  const t = useT();
  const count = useQuery(Count, { filter: forMe }, { refreshMs: 5000 }).data?.approvals?.totalCount;
  if (!count) return null;
  return (
    <Badge component="span" variant="filled" size="sm" ml="auto" radius="xl" fw={600} px={6}>
      <span aria-hidden>{count > 99 ? "99+" : count}</span>
      <VisuallyHidden>{t("waitingCount", { count })}</VisuallyHidden>
    </Badge>
  );
}
