import { execFile } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import { beforeAll, expect, test } from "vitest";
import { findPsql } from "../db/client/cluster/index.ts";
import { eventually, useInstallation } from "../worker/test-support/installation.ts";

const source = readFileSync(join(import.meta.dirname, "month_end_close.ts"), "utf8");
const millrace = useInstallation({ scheduler: false, worker: false });

/** Gives a function that runs statements in psql, and returns the lines that it prints. */
const psqlAt = (url: string) => async (statements: string) => {
  const options = ["--no-psqlrc", "--no-align", "--tuples-only", "--set=ON_ERROR_STOP=1"];
  const { stdout } = await promisify(execFile)(await findPsql(), [...options, "--command", statements, url], {
    env: { ...process.env, PGTZ: "Asia/Tokyo" },
  }).catch(({ stderr }) => Promise.reject(new Error(stderr)));
  return stdout.split("\n").filter(Boolean);
};

async function psqlAs(username: string, roles: string) {
  const login = await millrace.createLogin();
  await psqlAt(millrace.url)(`
    select millrace.create_user('${username}', roles => '{${roles}}');
    select millrace.link_login('${username}', '${login.name}')`);
  return psqlAt(login.url);
}

const prints = (psql: ReturnType<typeof psqlAt>, query: string, lines: string[]) =>
  eventually(async () => expect(await psql(query)).toEqual(lines));

/** The SQL of a numbered step in the example's header. */
function step(number: number) {
  const text = source.split(/^\/\/ \d\. /m)[number]!;
  return text.match(/(?<=^\/\/ {6}).*/gm)!.join("\n");
}

beforeAll(async () => {
  await millrace.setClock("2030-04-26 09:00+09");
  millrace.write("month_end_close.ts", source);
  expect((await millrace.load()).errors).toEqual([]);
  const leaseSeconds = 14 * 86_400;
  await Promise.all([millrace.startScheduler({ leaseSeconds }), millrace.startWorker({ leaseSeconds })]);
});

test("until it is set up, it plans nothing and is no problem in health", async () => {
  const owner = psqlAt(millrace.url);
  await prints(owner, "select dag_id from millrace.schedule_errors", ["month_end_close"]);
  expect(await owner("select run_id from millrace.upcoming_runs")).toEqual([]);
  expect(await owner("select problem from millrace.health")).toEqual([]);
});

test("the month is closed from psql alone", async () => {
  const [admin, operator, controller] = [
    await psqlAs("admin", "Admin"),
    await psqlAs("operator", "Op"),
    await psqlAs("controller", ""),
  ];

  // The 29th is Showa Day, and the company takes the 30th off too, so April ends on Friday the 26th.
  await operator(`
    select millrace.import_calendar('japan', '[{"day": "2030-04-29", "name": "昭和の日"}]');
    select millrace.set_calendar_day('japan', '2030-04-30', 'Golden Week')`);
  await admin(step(2).replace("<a user>", "controller"));
  await prints(operator, "select run_at from millrace.upcoming_runs order by 1 limit 3", [
    "2030-04-26 18:00:00+09",
    "2030-05-31 18:00:00+09",
    "2030-06-28 18:00:00+09",
  ]);
  const run = "'month_end_close', 'scheduled__2030-04-26T09:00:00+00:00'";
  await expect(controller(step(3))).rejects.toThrow("operate_dags");
  await operator(step(3));

  await millrace.setClock("2030-04-26 18:00+09");
  await prints(operator, "select task_id from millrace.task_instances where state = 'success' order by 1", [
    "month",
    "reconcile_bank",
  ]);
  expect(await controller(`select message from millrace.why_waiting(${run}, 'lock_ledger')`)).toEqual([
    expect.stringMatching(/operator.*Waiting for late invoices/),
  ]);

  await millrace.setClock("2030-04-26 23:05+09");
  await operator(`select millrace.release_task(${run}, 'lock_ledger')`);
  await prints(controller, "select subject, body from millrace.approvals where may_decide", [
    "Close 2030-04|Profit before accruals is 33000000 yen.",
  ]);
  // Of five starts, none comes within a second of the one two before it.
  expect(
    await operator(`
      select start_date - lag(start_date, 2) over (order by start_date) >= '1 second'
      from millrace.task_instances where task_id = 'trial_balance' offset 2`),
  ).toEqual(["t", "t", "t"]);
  await prints(controller, "select kind, deadline from millrace.late_runs where is_open", [
    "not_ended|2030-04-26 23:00:00+09",
  ]);

  const approve = (answers: string) => `select millrace.approve(${run}, 'sign_off', '${answers}', 'Checked')`;
  const answers = '{"accruals": 1200000, "voucher": "JV-0426"}';
  await expect(operator(approve(answers))).rejects.toThrow("Controller");
  await expect(controller(approve('{"accruals": 1200000}'))).rejects.toThrow("voucher");
  await controller(approve(answers));
  await expect(controller(approve(answers))).rejects.toThrow("was approved by controller");

  await prints(controller, "select state from millrace.dag_runs", ["success"]);
  expect(await controller("select value #>> '{}' from millrace.xcoms where task_id = 'publish'")).toEqual([
    "2030-04 closed with a profit of 31,800,000 yen, signed by controller",
  ]);
  expect(
    await admin(`select username, action from millrace.audit_log
      where action in ('hold_task', 'release_task', 'approve') order by audit_id`),
  ).toEqual(["operator|hold_task", "operator|release_task", "controller|approve"]);
});
