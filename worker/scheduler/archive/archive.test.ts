import { afterAll, beforeAll, expect, test } from "vitest";
import { clientOf } from "../../../web/api/graphql/test-support/client.ts";
import { send } from "../../../web/api/rest/test-support/client.ts";
import { startWebserver } from "../../../web/api/server.ts";
import { millraceIn } from "../../cli/test-support/millrace.ts";
import { listKeys } from "../../operators/cloud/places.ts";
import { accessTo } from "../../operators/cloud/test-support/stand-in.ts";
import { gcsHook } from "../../operators/gcp/gcs-hook.ts";
import { startGoogle } from "../../operators/gcp/test-support/stand-in.ts";
import { eventually, useInstallation } from "../../test-support/installation.ts";
import { archiveReader } from "./reader.ts";
import { archiveTools, CHATTY, checkRoundTrip } from "./test-support/contract.ts";

const google = await startGoogle("logs");
const bucket = gcsHook(accessTo(google.connection));
const millrace = useInstallation({ scheduler: false });
const cli = millraceIn(millrace);
const { archive, read } = archiveTools(millrace, "gs://logs/prod");
const keys = () => listKeys(bucket, "logs", {});
const problems = () =>
  millrace.column("select detail from millrace.health where problem = 'failing_log_archive'");
afterAll(google.close);

beforeAll(async () => {
  await millrace.define(CHATTY);
  await cli.ok([
    "connections",
    "add",
    "google_cloud_default",
    "--conn-json",
    JSON.stringify(google.connection),
  ]);
});

test("a log reads the same from the archive, and goes with its run", () =>
  checkRoundTrip(millrace, "gs://logs/prod", async () => (await keys()).length));

test("a log stays in the database until it is due and has been read back", async () => {
  const run = await millrace.run("chatty");
  await archive({ logArchive: undefined });
  await archive({ logArchiveAfterSeconds: 3600 });
  await expect(archive({ logArchive: "gs://typo" })).rejects.toThrow("bucket does not exist");
  expect(await problems()).toEqual([expect.stringContaining('"google_cloud_default"')]);

  await millrace.advanceClock("2 minutes");
  const open = google.storage.settings;
  open.cutKey = await millrace.value(
    "select replace(url, 'gs://typo', 'prod') from millrace_engine.log_parts",
  );
  await expect(archive()).rejects.toThrow("Could not read");
  expect(await millrace.log(run, "talk")).toHaveLength(3);

  open.cutKey = "";
  await millrace.advanceClock("2 minutes");
  await archive();
  expect([await millrace.log(run, "talk"), await problems()]).toEqual([[], []]);
  expect(await keys()).toEqual([
    expect.stringMatching(/^prod\/dag_id=chatty\/run_id=manual__.*\/task_id=talk\/attempt=1\./),
  ]);

  await millrace.value("select millrace.clear_tasks($1, $2)", [run.dagId, run.runId]);
  await millrace.ended(run);
  expect([await read(run), await read(run, { tryNumber: 2 })].map((lines) => lines.length)).toEqual([3, 3]);
  await archive();
  await millrace.rows("select from millrace.clean_history('2999-01-01', '{chatty}')");
  await millrace.value("select millrace.delete_dag('chatty')");
  await archive({ logArchiveOnDelete: "keep" });
  expect(await keys()).toHaveLength(2);
  expect(await millrace.rows("select from millrace_engine.log_parts")).toEqual([]);
});

test("an archived log opens in the CLI, REST and GraphQL, for those who may see its DAG", async ({
  onTestFinished,
}) => {
  await millrace.rows(`
    select millrace.trigger_dag('other', run_id => 'r'), millrace.create_user('viewer', null, '{Viewer}');
    select millrace.create_role('few'); select millrace.grant_permission('few', 'read_dags', 'chatty');
    select millrace.create_user('limited', null, '{few}')`);
  await millrace.ended({ dagId: "other", runId: "r" });
  const [viewer, limited] = await millrace.column(
    "select millrace.create_token('t', null, unnest('{viewer,limited}'::text[]))",
  );
  const { settings } = millrace;
  const server = await startWebserver({
    ...settings,
    host: "127.0.0.1",
    port: 0,
    readArchive: archiveReader(settings),
  });
  onTestFinished(() => server.stop());
  const web = { origin: `http://127.0.0.1:${server.port}` };
  const field = '(dagId: "other", runId: "r", taskId: "talk", tryNumber: 1) { lineNumber loggedAt line }';
  const rest = (token: string) =>
    send(web.origin, token, "GET /dags/other/dagRuns/r/taskInstances/talk/logs/1");
  const graphql = clientOf(web, () => viewer);
  async function throughEveryDoor() {
    const tail = graphql.watch(`subscription { logTail${field} }`);
    await eventually(() => expect(tail.hasEnded).toBe(true));
    const page = await graphql.data(`{ readLog${field} }`);
    return [await cli.ok("tasks logs other talk --timestamps"), (await rest(viewer)).json, page, tail.events];
  }

  const before = await throughEveryDoor();
  for (const shown of before) expect(JSON.stringify(shown)).toContain("世界");
  await archive();
  expect(await millrace.column("select line from millrace.read_log('other', 'r', 'talk', 1)")).toEqual([
    expect.stringContaining("Lines 1 to 3 are archived at gs://logs/prod/dag_id=other/"),
  ]);
  expect(await throughEveryDoor()).toEqual(before);
  expect((await rest(limited)).status).toBe(404);
  expect(await clientOf(web, () => limited).error(`{ readLog${field} }`)).toMatchObject({
    code: "NOT_FOUND",
  });

  for (const key of await keys()) await bucket.write("logs", key, "");
  expect(await rest(viewer)).toMatchObject({
    status: 503,
    text: expect.stringContaining("0 of its 3 lines"),
  });
  expect(await graphql.error(`{ readLog${field} }`)).toMatchObject({ code: "UNAVAILABLE" });
});

test("an open transaction that deletes a run holds up no other run's logs, and its rollback loses nothing", async () => {
  const [held, free] = [await millrace.run("other"), await millrace.run("other")];
  const session = await millrace.session();
  await session.query("begin");
  await session.query("select millrace.delete_run('other', $1)", [held.runId]);
  await archive();
  await session.query("rollback");
  expect([(await millrace.log(held, "talk")).length, (await millrace.log(free, "talk")).length]).toEqual([
    3, 0,
  ]);
});
