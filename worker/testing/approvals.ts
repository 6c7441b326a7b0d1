// Decides a test run's approvals as the test says. None is ever approved unasked, since what follows it really runs.
import type { Query } from "./database.ts";
import type { StartedRun } from "./prepare.ts";
import { taskName } from "./report.ts";
import type { RunOptions, Verdict } from "./types.ts";

/** A test has no users or roles, which is no fault of its DAGs. */
export const assumeApprovers = `
  create or replace function millrace_engine.approval_obstacle(role text, barred_user text)
  returns table (detail text, remedy text) language sql as $$ select null, null where false $$`;

function isVerdict(verdict: unknown): boolean {
  if (typeof verdict !== "object" || verdict === null) return verdict === "approve" || verdict === "reject";
  return Object.keys(verdict).every((key) => ["answers", "comment", "reject"].includes(key));
}

export async function checkVerdicts(
  query: Query,
  run: StartedRun,
  { approvals = {} }: RunOptions,
): Promise<void> {
  for (const [name, verdict] of Object.entries(approvals)) {
    const found = await query(
      `select from tasks join task_names using (task_key)
       where version_key = $1 and operator = 'approval' and task_id in ($2, $3)`,
      [run.versionKey, name, name.replace(/\[\d+\]$/, "")],
    );
    if (found.length === 0)
      throw new Error(`approvals names "${name}", which is no approval of "${run.dagId}".`);
    if (!isVerdict(verdict))
      throw new Error(`In approvals, "${name}" must be "approve", "reject" or { answers, comment, reject }.`);
  }
}

/** Says whether there was any to decide. */
export async function decideApprovals(
  query: Query,
  run: StartedRun,
  { approvals }: RunOptions,
): Promise<boolean> {
  if (!approvals) return false;
  const open = await query<{ task_id: string; map_index: number; verdict: Verdict }>(
    `select * from (
       select task_id, map_index, coalesce($3::jsonb -> (${taskName("task_id", "map_index")}), $3::jsonb -> task_id) as verdict
       from millrace.approvals where dag_id = $1 and run_id = $2 and may_decide
     ) open where verdict is not null`,
    [run.dagId, run.runId, JSON.stringify(approvals)],
  );
  for (const { task_id, map_index, verdict } of open) {
    const {
      answers = {},
      comment,
      reject,
    } = typeof verdict === "object" ? verdict : { reject: verdict === "reject" };
    const target = [run.dagId, run.runId, task_id, comment, map_index];
    if (reject) await query("select millrace.reject($1, $2, $3, $4, $5)", target);
    else await query("select millrace.approve($1, $2, $3, $6, $4, $5)", [...target, JSON.stringify(answers)]);
  }
  return open.length > 0;
}
