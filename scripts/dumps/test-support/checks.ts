// What must hold of a database that populate.ts filled, wherever and whenever it has been restored.
import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { expect } from "vitest";
import { openGate } from "../../../db/client/acting.ts";
import { call } from "../../../db/client/call.ts";
import { findPostgresBinaries } from "../../../db/client/cluster/index.ts";
import { eventually, type Installation } from "../../../worker/test-support/installation.ts";
import { readViews, type Views } from "../views.ts";

/** A later release may add views and columns, but no row may come, go or change. */
export async function expectViewsToShow(site: Installation, before: Views) {
  const now = await readViews(site.pool);
  for (const [view, rows] of Object.entries(before)) {
    const columns = Object.keys(rows[0] ?? {});
    const asText = (all: Views[string]) =>
      all.map((row) => JSON.stringify(columns.map((column) => [column, row[column]]))).sort();
    expect(asText(now[view]), `millrace.${view}`).toEqual(asText(rows));
  }
}

/**
 * Tables, code, comments, policies and grants, as pg_dump prints them. Left out are the names that PostgreSQL 18 makes
 * up for NOT NULL, which come from what a table was first called.
 */
export async function schemaOf(site: Pick<Installation, "url" | "value">) {
  const pgDump = join((await findPostgresBinaries()).folder, "pg_dump");
  return execFileSync(pgDump, ["--schema-only", site.url], { encoding: "utf8", maxBuffer: Infinity })
    .replace(/^\\(un)?restrict .*\n/gm, "")
    .replace(/ CONSTRAINT \w+_not_null\d* NOT NULL/g, " NOT NULL")
    .replaceAll(await site.value("select millrace_engine.member_role()"), "the_member_role");
}

/** Logs in with the stored password, sees only what the role allows, and decides the open request. */
export async function approveAsUser(site: Installation) {
  const login = { username: "approver", password: "test-only password", address: "127.0.0.1" };
  const { token } = await call(site.db, "log_in", login);
  await (
    await openGate(site.db)
  ).actAs({ token, door: "rest" }, async (db) => {
    expect(await db.selectFrom("millrace.dag_runs").select("dag_id").execute()).toEqual([
      { dag_id: "approving" },
    ]);
    await call(db, "approve", { dag_id: "approving", run_id: "first", task_id: "sign_off" });
  });
}

/** Lets every run go on, with the code that the database holds, and checks how each ends. */
export async function finishRuns(site: Installation) {
  await site.rows(`
    select millrace.release_task('held', null, 'publish'), millrace.set_pool('closed', 4),
      millrace.emit_asset_event('s3://books/rates.csv')`);
  await site.setClock("2090-01-05 10:00Z");
  await Promise.all([site.spawnScheduler(), site.spawnWorker()]);

  const backfilled = ["2021-03-01", "2021-03-02", "2021-03-03", "2021-03-04", "2022-03-01", "2022-03-02"];
  const runs = `select dag_id || ' ' || case when run_type = 'asset_triggered' then 'assets' else run_id end || ' ' || state
    from millrace.dag_runs`;
  const expected = [
    ...["approving", "calling_back", "deferred", "held", "mapped", "queued", "retrying", "running"].map(
      (dagId) => `${dagId} first success`,
    ),
    ...backfilled.map((day) => `backfilled backfill__${day}T00:00:00+00:00 success`),
    ...["04", "05"].map((day) => `planned scheduled__2090-01-${day}T09:00:00+00:00 success`),
    "queued second success",
    "on_assets assets success",
    "ended first failed",
    "running_once first failed",
  ];
  await eventually(async () => expect((await site.column(runs)).sort()).toEqual(expected.sort()), 80_000);

  const first = (dagId: string) => ({ dagId, runId: "first" });
  expect(await site.results(first("running"))).toEqual({ first: 20, repeatable: 21, last: 42 });
  expect(await site.byTask(first("running"), "try_number")).toEqual({ first: 1, repeatable: 2, last: 1 });
  expect(await site.errors(first("running_once"))).toEqual({
    unrepeatable: expect.stringContaining("was lost"),
  });
  expect(await site.results(first("mapped"))).toMatchObject({ sum: 30 });
  expect(await site.byTask(first("mapped"), "try_number")).toMatchObject({ "square[0]": 1, "square[1]": 2 });
  expect(await site.results(first("deferred"))).toEqual({ wait: { job: 7 } });
  expect(await site.results(first("retrying"))).toEqual({ flaky: 2 });
  expect(await site.results(first("approving"))).toMatchObject({ pay: "1200 by approver" });
  expect(await site.results(first("queued"))).toMatchObject({
    open_secrets: ["nekot-ylno-tset", "drowssap-ylno-tset", "yek-ylno-tset"],
  });
  expect(await site.log(first("ended"), "announce")).toContain("請求書 for Kantō");
  expect(await site.value("select value from millrace.xcoms where dag_id = 'on_assets'")).toEqual([
    "s3://books/ledger.csv",
    "s3://books/rates.csv",
  ]);
  await eventually(async () => {
    expect(await site.column("select state from millrace.backfills")).toEqual(["completed", "completed"]);
    expect(await site.column("select line from millrace.callback_logs")).toContain("first is done");
  });
}
