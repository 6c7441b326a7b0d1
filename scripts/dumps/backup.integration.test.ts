// One database goes through each of the runbook's commands: from a server to a local cluster, and on to another server.
import { execFile } from "node:child_process";
import { cpSync, mkdirSync, readFileSync, statSync, symlinkSync, writeFileSync } from "node:fs";
import { delimiter, join } from "node:path";
import { afterAll, beforeAll, expect, onTestFinished, test } from "vitest";
import { findPostgresBinaries, startLocalCluster } from "../../db/client/cluster/index.ts";
import { connect, createPool } from "../../db/client/connect.ts";
import { runOnce } from "../../db/test-support/server.ts";
import { bin, millraceIn } from "../../worker/cli/test-support/millrace.ts";
import { useInstallation } from "../../worker/test-support/installation.ts";
import { scratchFolder } from "../../worker/test-support/scratch-dags.ts";
import { whileInFlight } from "./populate.ts";
import { approveAsUser, expectViewsToShow, finishRuns, schemaOf } from "./test-support/checks.ts";
import { readViews, type Views } from "./views.ts";

const runbook = readFileSync(join(import.meta.dirname, "../../docs/runbook.md"), "utf8");
const commands = [...runbook.split("\n## Back up and restore")[1].matchAll(/```sh\n([^]*?)```/g)];
const [backUpServer, restoreServer, backUpLocal, restoreLocal] = commands.map((block) => block[1]);

const original = useInstallation({ scheduler: false, worker: false });
const restored = useInstallation({ scheduler: false, worker: false });
const [localProject, serverHome] = [scratchFolder(), scratchFolder()];
let views: Views;
let linked: string;
let server: Awaited<ReturnType<typeof startLocalCluster>>;

async function shell(command: string, cwd: string, url?: string) {
  const { folder } = await findPostgresBinaries();
  const PATH = [folder, process.env.PATH].join(delimiter);
  const inherited = Object.entries(process.env).filter(([name]) => !name.startsWith("npm_"));
  // npx must find the project's own copy, and ask no registry.
  const npm = { npm_config_offline: "true", npm_config_yes: "false", npm_config_update_notifier: "false" };
  const env = { ...Object.fromEntries(inherited), ...npm, PATH, MILLRACE_DATABASE_URL: url };
  return new Promise<string | undefined>((resolve) =>
    execFile("sh", ["-c", `umask 022\n${command}`], { cwd, env }, (error) => resolve(error?.message)),
  );
}

/** Even over what a failed try left readable, the dump is for its owner alone. */
async function backUp(command: string, url?: string) {
  expect(
    await shell(`rm -f millrace.dump; touch millrace.part\n${command}`, localProject, url),
  ).toBeUndefined();
  expect(statSync(join(localProject, "millrace.dump")).mode & 0o777).toBe(0o600);
}

function putKeyIn(projectFolder: string) {
  cpSync(original.path(".millrace/secret-key"), join(projectFolder, ".millrace/secret-key"));
}

beforeAll(async () => {
  // Where npm puts it, which is not on the PATH.
  mkdirSync(join(localProject, "node_modules/.bin"), { recursive: true });
  symlinkSync(bin, join(localProject, "node_modules/.bin/millrace"));
  server = await startLocalCluster(serverHome, { serverSettings: { fsync: "off" } });
  const { password } = new URL(server.url);
  await runOnce(server.url, `create role new_owner login createrole password '${password}'`);
  await runOnce(server.url, "create database restored owner new_owner");
  await Promise.all([restored.db.destroy(), restored.pool.end()]);
  restored.url = Object.assign(new URL(server.url), { username: "new_owner", pathname: "restored" }).href;
  restored.db = connect(restored.url, "test");
  restored.pool = createPool(restored.url, "test");
});
afterAll(() => server.stop());

test("a server is backed up while tasks run, and a backup that fails keeps the last one", async () => {
  expect(commands).toHaveLength(4);
  await whileInFlight(original, async () => {
    linked = (await original.createLogin()).name;
    await original.rows("select millrace.link_login('operator', $1)", [linked]);
    views = await readViews(original.pool);
    await backUp(backUpServer, original.url);
  });
  const missing = Object.assign(new URL(original.url), { pathname: "missing" }).href;
  expect(await shell(backUpServer, localProject, missing)).toContain("does not exist");
});

test("it is restored as a local cluster, with its secrets, but never over one", async () => {
  const { ok } = millraceIn({ projectFolder: localProject });
  expect(await shell(restoreLocal, localProject)).toBeUndefined();
  const cluster = await startLocalCluster(join(localProject, ".millrace"));
  onTestFinished(cluster.stop);
  expect(await shell(restoreLocal, localProject)).toContain("File exists");

  await backUp(backUpLocal);
  putKeyIn(localProject);
  expect(await ok("variables get api_token")).toBe("test-only-token\n");
});

test("a dump that was cut short restores nothing", async () => {
  writeFileSync(
    restored.path("millrace.dump"),
    readFileSync(join(localProject, "millrace.dump")).subarray(0, -100),
  );
  expect(await shell(restoreServer, restored.projectFolder, restored.url)).toContain("could not read");
  expect(await restored.value("select to_regnamespace('millrace_engine')")).toBeNull();
});

test("the whole one is restored on a server that has none of its roles, for an owner who is no superuser", async () => {
  expect(await shell(restoreServer, localProject, restored.url)).toBeUndefined();
  await expectViewsToShow(restored, views);
  expect((await schemaOf(restored)).replaceAll("new_owner", "test_owner")).toBe(await schemaOf(original));
});

test("a linked login works again once it has been created", async () => {
  const url = Object.assign(new URL(restored.url), { username: linked });
  await restored.rows(`create role ${linked} login password '${url.password}'`);
  await millraceIn(restored).ok("db migrate");
  const { rows } = await (await restored.session(url.href)).query("select username from millrace.users");
  expect(rows).toEqual([{ username: "operator" }]);
});

test("its secrets need the key, and with that its runs are finished", async () => {
  expect(await millraceIn(restored).fails("variables get api_token")).toContain(
    "MILLRACE_SECRET_KEY is not set",
  );
  putKeyIn(restored.projectFolder);
  await approveAsUser(restored);
  await finishRuns(restored);
});
