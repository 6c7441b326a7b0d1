import { chmodSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { beforeAll, expect, onTestFinished, test } from "vitest";
import { serverAccount } from "../../db/client/cluster/account.ts";
import { createPool } from "../../db/client/connect.ts";
import { listen } from "../../db/client/listen.ts";
import { migrate } from "../../db/client/migrator/migrate.ts";
import { startProxy } from "../../db/test-support/proxy.ts";
import { eventually, useInstallation } from "../test-support/installation.ts";
import { pgbouncerProgram, startServer } from "../test-support/programs.ts";

const millrace = useInstallation({ scheduler: false, worker: false });

/** Returns the URL of the test's database by way of a real PgBouncer. */
async function behindPgBouncer(settings: string) {
  const url = new URL(millrace.url);
  const folder = mkdtempSync(join(tmpdir(), "millrace-pgbouncer-"));
  chmodSync(folder, 0o755);
  writeFileSync(join(folder, "users"), `"${url.username}" "${url.password}"\n`);
  const configFor = (port: number) => {
    const text = `[databases]\n* = host=127.0.0.1 port=${url.port}\n[pgbouncer]\nlisten_addr = 127.0.0.1
listen_port = ${port}\nunix_socket_dir =\nauth_type = scram-sha-256\nauth_file = ${folder}/users\n${settings}\n`;
    writeFileSync(join(folder, "pgbouncer.ini"), text);
    return [join(folder, "pgbouncer.ini")];
  };
  // Like PostgreSQL, it refuses to run as root.
  const server = await startServer(pgbouncerProgram(), configFor, { ...serverAccount() });
  onTestFinished(() => server.stop().then(() => rmSync(folder, { recursive: true })));
  return Object.assign(url, { port: server.port }).href;
}

beforeAll(async () => {
  await millrace.define(`dag("retried", {}, () => {
    task("t", () => { if (context().tryNumber === 1) throw new Error("once"); }, { retries: 1, retryDelay: { seconds: 0.1 } })();
  });`);
});

test.for([
  "pool_mode = transaction",
  "pool_mode = transaction\ndefault_pool_size = 1",
  "pool_mode = transaction\nserver_round_robin = 1\nmin_pool_size = 3",
  "pool_mode = statement",
])(
  "a worker, a scheduler and a migration refuse %j at their start, and say what to set",
  async (settings) => {
    const url = await behindPgBouncer(settings);
    const others = createPool(url, "others");
    let isBusy = true;
    const traffic = Array.from({ length: 4 }, async () => {
      while (isBusy) await others.query("select");
    });
    for (let again = 0; again < 3; again++) {
      await expect(millrace.startWorker({ url })).rejects.toThrow("Set pool_mode = session");
      await expect(millrace.startScheduler({ url })).rejects.toThrow("Set pool_mode = session");
      await expect(migrate(url)).rejects.toThrow("Set pool_mode = session");
      isBusy = false;
    }
    await Promise.all(traffic);
    await others.end();
    expect(await millrace.rows("select from millrace.workers where state = 'alive'")).toEqual([]);
  },
);

test("in session mode migration, tasks, timers and notifications work", async () => {
  const url = await behindPgBouncer("pool_mode = session\ndefault_pool_size = 40");
  await migrate(url);
  const heard: string[] = [];
  const listener = listen(url, "millrace_runs", (payload) => heard.push(payload));
  const started = [listener, await millrace.startWorker({ url }), await millrace.startScheduler({ url })];
  expect((await millrace.run("retried")).state).toBe("success");
  expect(heard.filter(Boolean)).not.toEqual([]);
  await Promise.all(started.map((one) => one.stop()));
});

test("in session mode a silent connection is told from a slow statement", async () => {
  const proxy = await startProxy(await behindPgBouncer("pool_mode = session"));
  const [slow, silent] = [createPool(proxy.url, "slow"), createPool(proxy.url, "silent")];
  await silent.query("select");
  const holder = await millrace.session();
  await holder.query("begin; select pg_advisory_xact_lock(1)");
  const waiting = slow.query("select pg_advisory_xact_lock(1)");
  await eventually(async () =>
    expect(await millrace.rows("select from pg_locks where not granted")).not.toEqual([]),
  );
  for (let again = 0; again < 2; again++) {
    proxy.silence("silent");
    await expect(silent.query("select")).rejects.toThrow("Connection terminated");
    await silent.query("select");
  }
  await holder.query("commit");
  await waiting;
  await Promise.all([slow.end(), silent.end()]);
  proxy.close();
});
