import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import * as fs from "node:fs";
import { createServer } from "node:net";
import { tmpdir } from "node:os";
import path from "node:path";
import pg from "pg";
import { afterEach, expect, onTestFinished, test, vi } from "vitest";
import { findOnPath } from "./conda.js";
import { findPostgresBinaries, localClusterUrl, startLocalCluster } from "./index.ts";
import { findLiveProcess } from "./processes.ts";

const QUICK = { serverSettings: { fsync: "off" } };
const PATIENTLY = { timeout: 30_000, interval: 10 };

afterEach(() => vi.unstubAllEnvs());

function newHome() {
  const home = fs.mkdtempSync(path.join(tmpdir(), "millrace 水車 "));
  onTestFinished(() => fs.rmSync(home, { recursive: true, force: true }));
  return home;
}

async function start(home, options = {}) {
  const cluster = await startLocalCluster(home, { ...QUICK, ...options });
  onTestFinished(cluster.stop);
  return cluster;
}

function spawnOwner(home, ...args) {
  const owner = spawn(
    process.execPath,
    [path.join(import.meta.dirname, "test-support/owner.ts"), home, ...args],
    {
      detached: true,
      stdio: ["ignore", "pipe", "inherit"],
    },
  );
  const exited = once(owner, "exit");
  const signal = (name) => (owner.kill(name), exited);
  onTestFinished(async () => void (await signal("SIGINT")));
  return {
    pid: owner.pid,
    exited,
    signal,
    url: once(owner.stdout, "data").then((out) => String(out).trim()),
  };
}

async function query(url, text) {
  const client = new pg.Client(url);
  await client.connect();
  return (await client.query(text).finally(() => client.end())).rows;
}

const pidFile = (home) => path.join(home, "postgres/data/postmaster.pid");
const serverPid = (home) => parseInt(fs.readFileSync(pidFile(home), "utf8"));
const portOf = (url) => Number(new URL(url).port);

test("a new cluster is private, durable and UTF-8, and leaves no process when stopped", async () => {
  const home = newHome();
  expect(await localClusterUrl(home)).toBeUndefined();
  const { url, stop } = await start(home, { serverSettings: {} });
  expect(await localClusterUrl(home)).toBe(url);

  const settings = await query(url, "select name, setting from pg_settings");
  expect(Object.fromEntries(settings.map(({ name, setting }) => [name, setting]))).toMatchObject({
    listen_addresses: "127.0.0.1",
    unix_socket_directories: "",
    server_encoding: "UTF8",
    fsync: "on",
    synchronous_commit: "on",
  });
  expect(await query(url, "select distinct auth_method from pg_hba_file_rules")).toEqual([
    { auth_method: "scram-sha-256" },
  ]);
  expect(await query(url, "select upper('é')")).toEqual([{ upper: "É" }]);
  await expect(query(url.replace(/:\w+@/, ":wrong@"), "select")).rejects.toThrow(
    "password authentication failed",
  );
  expect(fs.statSync(path.join(home, "postgres/password")).mode & 0o777).toBe(0o600);
  expect(fs.statSync(home).mode & 0o777).toBe(0o700);
  expect(fs.readFileSync(path.join(home, ".gitignore"), "utf8")).toBe("*\n");

  const pids = [
    serverPid(home),
    ...(await query(url, "select pid from pg_stat_activity")).map(({ pid }) => pid),
  ];
  await stop();
  expect(pids.filter(findLiveProcess)).toEqual([]);
  expect(await localClusterUrl(home)).toBeUndefined();
});

test("data and port outlive a restart, and a port that was taken is replaced", async () => {
  const home = newHome();
  const first = await start(home);
  await query(first.url, "create table kept as select 1 as n");
  await first.stop();
  const second = await start(home);
  expect(second.url).toBe(first.url);
  await second.stop();

  const squatter = createServer().listen(portOf(first.url), "127.0.0.1");
  onTestFinished(() => void squatter.close());
  await once(squatter, "listening");
  const third = await start(home);
  expect(portOf(third.url)).not.toBe(portOf(first.url));
  expect(await query(third.url, "table kept")).toEqual([{ n: 1 }]);
});

test("a copy of a home folder runs beside the original", async () => {
  const [home, copy] = [newHome(), newHome()];
  const original = await start(home);
  await query(original.url, "create table kept as select 1 as n");
  await original.stop();
  execFileSync("cp", ["-R", path.join(home, "postgres"), copy]);
  const [, { url }] = [await start(home), await start(copy)];
  expect(serverPid(copy)).not.toBe(serverPid(home));
  expect(await query(url, "table kept")).toEqual([{ n: 1 }]);
});

test("of simultaneous starts on one home one wins, and the others are told who has it", async () => {
  const home = newHome();
  const outcomes = await Promise.allSettled([start(home), start(home), start(home)]);
  const refusal = `Millrace is already running on ${home} (process ${process.pid})`;
  expect(outcomes.flatMap((outcome) => outcome.reason?.message ?? [])).toEqual([
    expect.stringContaining(refusal),
    expect.stringContaining(refusal),
  ]);
});

test("Ctrl-C reaches the owner, an ordinary user, and not its server", async () => {
  const home = newHome();
  if (process.getuid() === 0) fs.chownSync(home, 65534, 65534);
  const owner = spawnOwner(home, "65534");
  await owner.url;
  const server = serverPid(home);
  process.kill(-owner.pid, "SIGINT");
  expect(await owner.exited).toEqual([0, null]);
  expect(findLiveProcess(server)).toBeUndefined();
});

test("an owner that exits without stopping its server still takes it down", async () => {
  const home = newHome();
  const owner = spawnOwner(home);
  await owner.url;
  const server = serverPid(home);
  await owner.signal("SIGUSR2");
  await expect.poll(() => findLiveProcess(server), PATIENTLY).toBeUndefined();
});

test("the server of a killed owner is adopted, and stopped at the end", async () => {
  const home = newHome();
  const owner = spawnOwner(home);
  const url = await owner.url;
  const server = serverPid(home);
  await expect(start(home)).rejects.toThrow(`process ${owner.pid}`);
  await owner.signal("SIGKILL");

  const heir = await start(home);
  expect([heir.url, serverPid(home)]).toEqual([url, server]);
  await heir.stop();
  expect(findLiveProcess(server)).toBeUndefined();
});

test("committed data survives killing owner and server, even when the server's id is reused", async () => {
  const home = newHome();
  const owner = spawnOwner(home);
  await query(await owner.url, "create table kept as select 1 as n");
  const server = serverPid(home);
  await owner.signal("SIGKILL");
  process.kill(server, "SIGKILL");
  const { uid, gid } = fs.statSync(pidFile(home));
  const stranger = spawn("sleep", ["600"], { uid, gid, cwd: "/" });
  onTestFinished(() => void stranger.kill());
  fs.writeFileSync(
    pidFile(home),
    fs.readFileSync(pidFile(home), "utf8").replace(/\d+/, String(stranger.pid)),
  );

  expect(await localClusterUrl(home)).toBeUndefined();
  expect(await query((await start(home)).url, "table kept")).toEqual([{ n: 1 }]);
  expect(findLiveProcess(stranger.pid)).toBeDefined();
});

test("an owner killed halfway through initdb leaves nothing in the way", async () => {
  const home = newHome();
  const owner = spawnOwner(home);
  const halfMade = () => fs.globSync("postgres/creating-*", { cwd: home });
  const initdbBegan = () =>
    halfMade().some((name) => fs.existsSync(path.join(home, name, "data/PG_VERSION")));
  await expect.poll(initdbBegan, PATIENTLY).toBe(true);
  await owner.signal("SIGKILL");
  expect(await query((await start(home)).url, "select 1 as n")).toEqual([{ n: 1 }]);
  expect(halfMade()).toEqual([]);
});

test("a crash and a failed start both name the log", async () => {
  const home = newHome();
  const log = path.join(home, "postgres/server.log");
  const crash = Promise.withResolvers();
  const cluster = await start(home, { onCrash: crash.resolve });
  process.kill(serverPid(home), "SIGKILL");
  expect((await crash.promise).message).toContain(log);
  await cluster.stop();

  const failure = await start(home, { serverSettings: { work_mem: "plenty" } }).catch((error) => error);
  expect(failure.message).toContain(log);
  expect(failure.message).toContain('"work_mem": "plenty"');
  await start(home);
});

test("data is opened only by the major version that made it", async () => {
  const home = newHome();
  const { major, folder } = await findPostgresBinaries();
  fs.mkdirSync(path.join(home, "postgres/data"), { recursive: true });
  fs.writeFileSync(path.join(home, "postgres/data/PG_VERSION"), `${major - 1}\n`);
  vi.stubEnv("MILLRACE_POSTGRES_BIN", folder);
  await expect(start(home)).rejects.toThrow(
    `holds PostgreSQL ${major}, but Millrace needs PostgreSQL ${major - 1}, which made its data`,
  );
});

/** Puts first on the PATH what looks like PostgreSQL of this version, and can't open anything. */
function installLookalike(major) {
  const folder = newHome();
  fs.chmodSync(folder, 0o755);
  for (const program of ["postgres", "initdb", "psql"])
    fs.writeFileSync(path.join(folder, program), `#!/bin/sh\necho "postgres (PostgreSQL) ${major}.1"\n`, {
      mode: 0o755,
    });
  vi.stubEnv("PATH", [folder, process.env.PATH].join(path.delimiter));
  vi.stubEnv("MILLRACE_POSTGRES_BIN", undefined);
  return folder;
}

test("data still opens beside a newer PostgreSQL, also one that took the old one's folder", async () => {
  const home = newHome();
  const { major, folder } = await findPostgresBinaries();
  const first = await start(home);
  await query(first.url, "create table kept as select 1 as n");
  await first.stop();

  const newer = installLookalike(major + 1);
  expect((await findPostgresBinaries()).major).toBe(major + 1);
  const second = await start(home);
  expect(await query(second.url, "table kept")).toEqual([{ n: 1 }]);
  await second.stop();

  fs.writeFileSync(path.join(home, "postgres/binaries"), newer);
  vi.stubEnv("PATH", [process.env.PATH, folder].join(path.delimiter));
  expect(await query((await start(home)).url, "table kept")).toEqual([{ n: 1 }]);
});

test("data whose version has gone is left alone, and the error says how to get that version", async () => {
  const home = newHome();
  fs.mkdirSync(path.join(home, "postgres/data"), { recursive: true });
  fs.writeFileSync(path.join(home, "postgres/data/PG_VERSION"), "98\n");
  // With no micromamba to fetch it.
  const onlyNewer = installLookalike(99);
  fs.symlinkSync(findOnPath("id"), path.join(onlyNewer, "id"));
  vi.stubEnv("PATH", onlyNewer);
  vi.stubEnv("MAMBA_EXE", undefined);
  await expect(start(home)).rejects.toThrow(
    /needs PostgreSQL 98, which made its data: run `.*postgresql\W?98.*micromamba.*The data is as it was/,
  );
  expect(fs.readdirSync(path.join(home, "postgres/data"))).toEqual(["PG_VERSION"]);
});

test("a MILLRACE_POSTGRES_BIN without PostgreSQL is refused, not passed over", async () => {
  vi.stubEnv("MILLRACE_POSTGRES_BIN", newHome());
  await expect(findPostgresBinaries()).rejects.toThrow(/MILLRACE_POSTGRES_BIN is .* doesn't hold postgres/);
});
