import { afterAll, beforeAll, expect, test } from "vitest";
import { openVault } from "../secrets/vault.ts";
import { useInstallation } from "../test-support/installation.ts";
import { useTraces } from "../test-support/traces.ts";
import { lapseReason, startAttempt } from "./attempt.ts";
import { isResult } from "./outbox.ts";
import { RunnerPool } from "./runner-pool.ts";
import { cachedVersions } from "./versions.ts";

const installation = useInstallation({ scheduler: false, worker: false });
const traces = useTraces(installation);
let shared;

beforeAll(async () => {
  await traces.define(`dag("d", {}, () => {
    task("t", async () => {
      const { runId } = context();
      note(runId, "started");
      if (runId === "exits") process.exit(1);
      await gate(runId);
    })();
  });`);
  const { db, settings } = installation;
  shared = {
    db,
    runners: new RunnerPool(settings, 1, 1),
    versions: cachedVersions(db, settings.homeFolder, () => true),
    vault: await openVault(db, settings),
  };
});
afterAll(() => shared.runners.close("The tests have ended"));

/** Runs a made-up claim in a real runner. The lease is a stand-in, so that it can end between two events. */
async function start(runId: string, lease = { isHeld: true }, timeLeftMs: number | null = null) {
  const now = new Date().toISOString();
  const dates = { now, logicalDate: now, dataIntervalStart: now, dataIntervalEnd: now, firstStartedAt: now };
  const brief = JSON.stringify({
    ...dates,
    dagId: "d",
    taskId: "t",
    runId,
    mapIndex: -1,
    tryNumber: 1,
    conf: {},
  });
  const versionKey = await installation.value("select version_key from millrace_engine.dags");
  const { promise: outcome, resolve } = Promise.withResolvers();
  const report = (sent) => isResult(sent) && resolve(sent.outcome);
  const claim = { versionKey, brief, timeLeftMs, timeoutSeconds: 1, firstLine: 1 };
  return { outcome, ...startAttempt(claim, { ...shared, lease, report }) };
}

test("a try that waited for a runner until the lease had ended never starts", async () => {
  const lease = { isHeld: true };
  const first = await start("first", lease);
  await traces.lines("first", 1);
  const second = await start("second", lease);
  traces.open("second");
  lease.isHeld = false;
  traces.open("first");
  expect(await first.outcome).toMatchObject({ state: "success" });
  expect(await second.outcome).toEqual({ state: "failed", error: lapseReason, mayRetry: true, isLost: true });
  expect(traces.read("second")).toEqual([]);
});

test("a try is lost when its worker stops it, but not when it exits or times out", async () => {
  const stopped = await start("stopped");
  await traces.lines("stopped", 1);
  stopped.stop("The worker was stopped", 0);
  expect(await stopped.outcome).toMatchObject({ error: "The worker was stopped", isLost: true });
  for (const { outcome } of [await start("exits"), await start("late", undefined, 0)])
    expect(await outcome).toEqual({ state: "failed", error: expect.any(String), mayRetry: true });
});
