// Grants in the words of Airflow's command line: an action on a resource.
import { remark } from "../terminal/streams.ts";

export interface Grant {
  permission: string;
  dag_id?: string;
  tag?: string;
}

const AIRFLOW_ACTION = /^(can_(read|edit|create|delete)|menu_access)$/;

/**
 * Airflow's rights to runs, task instances, logs and the audit log hold only within the DAGs that a role may see.
 * They have no entry, since the like permission here would open every DAG.
 */
const FROM_AIRFLOW: Record<string, string> = {
  "can_read on dags": "read_dags",
  "can_edit on dags": "operate_dags",
  "can_delete on dags": "delete_dags",
  "can_read on dag:": "read_dags",
  "can_edit on dag:": "operate_dags",
  "can_delete on dag:": "delete_dags",
  "can_create on dag run:": "trigger_dags",
  "can_create on assets": "emit_asset_events",
  "can_read on pools": "read_pools",
  "can_edit on pools": "edit_pools",
  "can_read on variables": "read_variables",
  "can_edit on variables": "edit_variables",
  "can_read on connections": "read_connections",
  "can_edit on connections": "edit_connections",
  "can_read on jobs": "read_system",
};

/** The column `resource` of a row of millrace.role_permissions. */
export const RESOURCE_SQL = "coalesce('DAG:' || dag_id, 'TAG:' || tag, 'all')";

/** Undefined, with a remark, for a pair of Airflow's that has no counterpart. */
export function grantOf(action: string, resource: string): Grant | undefined {
  const [, prefix = "", name] = /^(dag:|dag run:|tag:)(.*)$/is.exec(resource) ?? [];
  const kind = (prefix || resource).toLowerCase();
  if (AIRFLOW_ACTION.test(action)) {
    const permission = FROM_AIRFLOW[`${action} on ${kind}`];
    if (permission) return { permission, dag_id: name };
    remark(`Skipped ${action} on ${resource}, which has no counterpart. See \`millrace roles permissions\`.`);
    return undefined;
  }
  if (kind === "all" || (kind === "dags" && action.endsWith("_dags"))) return { permission: action };
  if (kind === "dag:") return { permission: action, dag_id: name };
  if (kind === "tag:") return { permission: action, tag: name };
  throw new Error(`The resource of ${action} must be DAG:<id>, TAG:<tag> or all, not '${resource}'.`);
}

export function describeGrant({ permission, dag_id, tag }: Grant): string {
  if (dag_id) return `${permission} for the DAG ${dag_id}`;
  return tag ? `${permission} for the tag ${tag}` : `${permission} everywhere`;
}
