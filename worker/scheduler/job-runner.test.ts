// An unhandled rejection, which would end a scheduler, fails the test run.
import { expect, test } from "vitest";
import { eventually, useDatabase } from "../../db/test-support/database.ts";
import { startProxy } from "../../db/test-support/proxy.ts";
import { Lease } from "../processes/lease.ts";
import { createLogger } from "../processes/log.ts";
import { startJobRunner } from "./job-runner.ts";

const database = useDatabase();

/** Its two slots run jobs that wait for `gate`. */
async function startRunner({ task: { name }, onTestFinished }) {
  const proxy = await startProxy(database.url);
  const log = createLogger("error");
  const lease = new Lease({ url: database.url, log, role: "scheduler", seconds: 60 });
  const gate = Promise.withResolvers<void>();
  const started: string[] = [];
  async function job({ id }) {
    started.push(id);
    await gate.promise;
    if (id === "throws") throw new Error("as planned");
  }
  const runner = startJobRunner({
    pollMs: 250,
    url: proxy.url,
    db: database.db,
    log,
    lease,
    jobs: { [name]: job },
    concurrency: 2,
  });
  onTestFinished(async () => {
    gate.resolve();
    await runner.stop();
    await lease.release();
    proxy.close();
  });
  /** Returns once the first of them has started. */
  async function add(...ids: string[]) {
    await database.rows(
      "select millrace_jobs.add_job($1, json_build_object('id', id)) from unnest($2::text[]) id",
      [name, ids],
    );
    await eventually(() => expect(ids.filter((id) => started.includes(id))).not.toEqual([]));
  }
  return { proxy, gate, started, add };
}

test.concurrent.for(["succeeds", "throws"])(
  "jobs go on when one %s, and the reply to that is lost",
  async (id, context) => {
    const { proxy, gate, add } = await startRunner(context);
    await add(id);
    const lost = proxy.loseReply(id === "throws" ? "UPDATE 1" : "DELETE 1", "jobs");
    gate.resolve();
    await lost;
    await add("next");
  },
);

test.concurrent(
  "jobs go on after an outage in which some ended, and one that was fetched had no slot",
  async (context) => {
    const { proxy, gate, started, add } = await startRunner(context);
    await add("throws");
    await add("second", "third");
    proxy.goDown();
    // By the end of a round trip the runner has heard of it, and is handing the third job back.
    await database.rows("select");
    gate.resolve();
    await eventually(() => expect(proxy.refusals()).toBeGreaterThan(2));
    proxy.comeBack();
    await eventually(() => expect(started).toEqual(expect.arrayContaining(["second", "third"])));
  },
);

test.concurrent("after an outage new jobs start while one from before it still runs", async (context) => {
  const { proxy, add } = await startRunner(context);
  await add("long");
  proxy.goDown();
  await eventually(() => expect(proxy.refusals()).toBeGreaterThan(2));
  proxy.comeBack();
  await add("next");
});
