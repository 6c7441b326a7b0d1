import { expect } from "vitest";
import { eventually, type Installation } from "./installation.ts";

/** A DAG that leaves a row in every view, with `name` in all that it calls or prints. */
const busyDag = (name: string) => `
  const made = asset("s3://${name}/made");
  dag("${name}", {
    schedule: "@daily", startDate: "2024-01-01", tags: ["${name}_tag"], params: { note: "${name} default" },
    onSuccess: () => console.log("${name} callback"),
  }, () => {
    const first = bash("${name}_first", { command: "echo ${name} {{ ds }}", outlets: [made], sla: { milliseconds: 1 } });
    task("${name}_second", (text: string) => text, { pool: "${name}_pool" })(first);
  });`;

/** A DAG that stays in its late run, which asks the role Deciders for three approvals. */
const deskDag = (name: string) => `
  dag("${name}_desk", { schedule: businessDays("office", "0 9 * * *"), late: { endBy: { milliseconds: 1 } } }, () => {
    const asks = [1, 2, 3].map((n) => approval("${name}_ask" + n, { role: "Deciders", subject: "${name} subject" }));
    chain(asks, [1, 2, 3].map((n) => empty("${name}_then" + n)));
  });`;

const extras = `
  dag("hidden_consumer", { schedule: asset("s3://hidden/made") }, () => { empty("hidden_task"); });
  dag("hidden_waiter", { schedule: [asset("s3://hidden/made"), asset("s3://hidden/never")] }, () => {
    externalTaskSensor("hidden_task", { externalDagId: "mine" });
  });`;

export const passwordOf = (username: string) => `${username}'s password`;

/**
 * Two DAGs with history, `mine` and `hidden`, each with a run `<dag>_run` and a paused backfill. Everything that
 * the user `limited` must not learn has "hidden" in it: they may only see and trigger `mine`. The users `viewer`,
 * `user`, `op` and `admin` have the roles of those names. Needs a scheduler and a worker. Returns API tokens by user.
 *
 * Each team also has `<dag>_desk`, on the calendar `office`, with a run `<dag>_open` whose approvals `user`, `op` and
 * `admin` may decide. Its task `<dag>_then1` is held in every run, and its last upcoming run is skipped.
 */
export async function setUpTwoTeams(millrace: Installation, { withPasswords = false } = {}) {
  await millrace.rows(`
    select millrace.set_calendar(name, first_day => '-infinity', covers_until => 'infinity'),
      millrace.set_calendar_day(name, '2024-01-01', 'New Year')
    from unnest('{office,spare}'::text[]) name`);
  await millrace.define(busyDag("mine") + deskDag("mine"), "mine.ts");
  await millrace.define(busyDag("hidden") + deskDag("hidden") + extras, "hidden.ts");
  millrace.write("hidden_broken.ts", `throw new Error("hidden mistake")`);
  await millrace.load();

  for (const name of ["mine", "hidden"]) {
    await millrace.rows(`
      select millrace.trigger_dag('${name}_desk', run_id => '${name}_open');
      select millrace.hold_task('${name}_desk', null, '${name}_then1', '${name} reason')`);
    await millrace.rows("select millrace.set_pool($1, 2), millrace.trigger_dag($2, $3, $4)", [
      `${name}_pool`,
      name,
      { note: `${name} conf` },
      `${name}_run`,
    ]);
    expect(await millrace.ended({ dagId: name, runId: `${name}_run` })).toBe("success");
    await millrace.rows(`
      select millrace.set_note('${name}', '${name}_run', '${name} note');
      select millrace.pause_backfill(millrace.backfill('${name}', '2024-02-01', '2024-02-02'))`);
  }
  await millrace.rows(`
    select millrace.set_variable('hidden_variable', 'hidden value'), millrace.emit_asset_event('s3://hidden/other');
    select millrace.create_role('mine_team'), millrace.create_role('hidden_team');
    select millrace.grant_permission(name || '_team', 'trigger_dags', name) from unnest('{mine,hidden}'::text[]) name;
    select millrace.grant_permission('mine_team', 'read_dags', 'mine_desk'), millrace.create_role('Deciders');
    select millrace.create_user('hidden_user', roles => '{hidden_team}'), millrace.create_token('hidden token', null, 'hidden_user')`);

  const roles = { limited: "mine_team", viewer: "Viewer", user: "User", op: "Op", admin: "Admin" };
  const tokens = {} as Record<keyof typeof roles, string>;
  for (const [username, role] of Object.entries(roles) as [keyof typeof roles, string][]) {
    const password = withPasswords ? passwordOf(username) : null;
    await millrace.rows("select millrace.create_user($1, $2, $3)", [username, password, [role]]);
    tokens[username] = await millrace.value("select millrace.create_token('tests', null, $1)", [username]);
  }
  await millrace.rows(
    "select millrace.grant_role(name, 'Deciders') from unnest('{user,op,admin}'::text[]) name",
  );
  const dagsIn = (view: string) => millrace.column(`select distinct dag_id from millrace.${view} order by 1`);
  await eventually(async () => {
    for (const view of ["callback_logs", "backfill_runs", "sla_misses"])
      expect(await dagsIn(view), view).toEqual(["hidden", "mine"]);
    expect(await dagsIn("upcoming_runs")).toEqual(["hidden", "hidden_desk", "mine", "mine_desk"]);
    expect(await dagsIn("late_runs")).toEqual(["hidden_desk", "mine_desk"]);
    expect(await millrace.column("select from millrace.approvals where run_id like '%_open'")).toHaveLength(
      6,
    );
    expect(
      await millrace.column("select state from millrace.dag_runs where dag_id = 'hidden_consumer'"),
    ).toEqual(["success"]);
  });
  await millrace.rows(`
    select millrace.skip_run(dag_id, max(run_id), dag_id || ' reason') from millrace.upcoming_runs
    where dag_id like '%_desk' group by dag_id`);
  return tokens;
}

/** The ids of a team's upcoming runs on its desk: one that is still as planned, and the one that is skipped. */
export async function upcomingRunsOf(millrace: Installation, team: string) {
  const [ids] = await millrace.rows(
    `select max(run_id) filter (where state = 'planned') as planned, max(run_id) filter (where state = 'skipped') as skipped
    from millrace.upcoming_runs where dag_id = $1 || '_desk'`,
    [team],
  );
  return ids as Record<"planned" | "skipped", string>;
}
