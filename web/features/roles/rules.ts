import type { Permission } from "@/data/session.ts";

/** In the order in which they are offered. */
export const perDag = [
  "read_dags",
  "trigger_dags",
  "operate_dags",
  "delete_dags",
  "read_audit_log",
] as const satisfies Permission[];
export const general = [
  "read_pools",
  "edit_pools",
  "read_variables",
  "edit_variables",
  "read_connections",
  "edit_connections",
  "edit_calendars",
  "read_system",
  "operate_system",
  "emit_asset_events",
  "manage_users",
] as const satisfies Permission[];

export interface Grant {
  permission: string;
  dagId: string | null;
  tag: string | null;
}

/** The grants that apply to the same DAGs. */
export interface Rule {
  scope: "dag" | "tag" | "all";
  /** The DAG's id or the tag. */
  name: string;
  permissions: string[];
}

export const isPerDag = ({ permission }: Grant): boolean => perDag.some((known) => known === permission);

export function rulesOf(grants: Grant[]): Rule[] {
  const groups = Map.groupBy(grants, ({ dagId, tag }) => JSON.stringify([dagId, tag]));
  return [...groups.values()].map((group) => {
    const { dagId, tag } = group[0]!;
    return {
      scope: dagId !== null ? "dag" : tag !== null ? "tag" : "all",
      name: dagId ?? tag ?? "",
      permissions: group.map(({ permission }) => permission),
    };
  });
}

export function grantsOf({ scope, name, permissions }: Rule): Grant[] {
  return permissions.map((permission) => ({
    permission,
    dagId: scope === "dag" ? name.trim() : null,
    tag: scope === "tag" ? name.trim() : null,
  }));
}

export function without(grants: Grant[], others: Grant[]): Grant[] {
  const identity = ({ permission, dagId, tag }: Grant): string => JSON.stringify([permission, dagId, tag]);
  const excluded = new Set(others.map(identity));
  return grants.filter((grant) => !excluded.has(identity(grant)));
}
