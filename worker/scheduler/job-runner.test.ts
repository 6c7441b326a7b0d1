import { expect, test } from "vitest";
import { eventually, useDatabase } from "../../db/test-support/database.ts";
import { startProxy } from "../../db/test-support/proxy.ts";
import { Lease } from "../processes/lease.ts";
import { createLogger } from "../processes/log.ts";
import { startJobRunner } from "./job-runner.ts";

const database = useDatabase();

// An unhandled rejection, which would end a scheduler, fails the test run.
test.concurrent.for([
  ["succeeds", "the reply is lost"],
  ["succeeds", "no connection can be made"],
  ["throws", "the reply is lost"],
  ["throws", "no connection can be made"],
])("jobs go on when one %s and, as that is recorded, %s", async ([ending, fault], { onTestFinished }) => {
  const name = `${ending} ${fault}`;
  const proxy = await startProxy(database.url);
  const log = createLogger("error");
  const lease = new Lease({ url: database.url, log, role: "scheduler", seconds: 60 });
  const struck = Promise.withResolvers();
  const ran: string[] = [];
  async function job(payload) {
    ran.push(payload.id);
    if (ran.length > 1) return;
    if (fault === "the reply is lost") {
      proxy.loseReply(ending === "throws" ? "UPDATE 1" : "DELETE 1", "jobs").then(struck.resolve);
    } else {
      proxy.goDown();
      await database.rows("select");
      struck.resolve(database.rows("select").then(() => database.rows("select")));
    }
    if (ending === "throws") throw new Error("as planned");
  }
  const runner = startJobRunner({
    url: proxy.url,
    db: database.db,
    log,
    lease,
    jobs: { [name]: job },
    concurrency: 1,
  });
  onTestFinished(async () => {
    await runner.stop();
    await lease.release();
    proxy.close();
  });

  const add = (id: string) => database.rows("select millrace_jobs.add_job($1, $2)", [name, { id }]);
  await add("first");
  await struck.promise;
  proxy.comeBack();
  await add("second");
  await eventually(() => expect(ran).toContain("second"));
});
