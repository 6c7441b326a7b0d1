import { writeFileSync } from "node:fs";
import { beforeAll, expect, test } from "vitest";
import { call } from "../../db/client/call.ts";
import { type CallFunction, Keyring, saveConnection, saveVariable } from "../../db/client/secrets/index.ts";
import { rotateKey } from "../../db/client/secrets/rotate.ts";
import { eventually, useInstallation } from "../test-support/installation.ts";

const millrace = useInstallation({ scheduler: false, worker: false });

/** Each holds "zq", and no DAG's code does. */
const TOKEN = `zq-t0k/en "it's" $é+`;
const PASSWORD = "zq-p@ss/w:rd";
const KEY = "zq-first-line\nzq-second-line";
const environment = {
  MILLRACE_SECRETS_BACKEND: "./backend.ts",
  MILLRACE_SECRETS_BACKEND_OPTIONS: '{"prefix": "zq"}',
  MILLRACE_VAR_EVERYWHERE: "environment",
  MILLRACE_VAR_TWICE: "millrace",
  AIRFLOW_VAR_TWICE: "airflow",
  AIRFLOW_VAR_DB_URL: "mysql://me:zq-in%2Furl@there",
  AIRFLOW_VAR_ENV_TOKEN: "zq-from-environment",
  AIRFLOW_CONN_BY_URI: "postgresql://me:zq-by%2Furi@there:1/db?sslmode=require",
  MILLRACE_CONN_BY_JSON: '{"conn_type": "http", "extra": {"token": "zq-by-json"}}',
  AIRFLOW_CONN_BROKEN: "zq-no-uri",
};

beforeAll(async () => {
  writeFileSync(
    millrace.path("backend.ts"),
    `export default ({ prefix }: { prefix: string }) => ({
      variable(key: string) {
        if (key === "down") throw new Error("no route");
        return { everywhere: "backend", vault_token: prefix + "-backend" }[key];
      },
      connection: async (id: string) => (id === "vaulted" ? { conn_type: "aws", password: prefix + "-vaulted" } : null),
    });`,
  );
  await Promise.all([millrace.startScheduler(), millrace.spawnWorker({ slots: 1 }, environment)]);
  const asOwner: CallFunction = (name, args) => call(millrace.db, name, args);
  const keyring = new Keyring(millrace.settings.homeFolder);
  const variables = {
    api_token: TOKEN,
    private_key: KEY,
    twice: "database",
    everywhere: "database",
    plain: "visible",
  };
  for (const [key, value] of Object.entries(variables)) await saveVariable(asOwner, keyring, { key, value });
  const extra = '{"region": "east", "auth": {"api_key": "zq-extra"}}';
  await saveConnection(asOwner, keyring, {
    connId: "db",
    connType: "postgres",
    login: "etl",
    port: 5432,
    password: PASSWORD,
    extra,
  });

  await millrace.define(`
    const codes = (text) => [...text].map((sign) => sign.codePointAt(0));
    const token = () => context().variable("api_token");
    const made = asset("s3://made");
    let remembered;

    dag("lookups", {}, () => {
      task("order", () => Promise.all(["twice", "plain"].map((key) => context().variable(key))))();
      task("backend", async () => [await context().variable("everywhere"), await context().variable("vault_token"), await context().connection("vaulted")])();
      task("in_url", async () => decodeURIComponent(new URL(await context().variable("db_url")).password))();
      task("by_uri", () => context().connection("by_uri"))();
      task("by_json", async () => [(await context().connection("by_json")).extra, await context().variable("env_token")])();
      bash("template", { command: "echo {{ conn.db.login }} {{ conn.db.port + 1 }} {{ conn.db.extra_dejson.region }} {{ conn.db.password }} {{ conn.get('none', 'x') }} {{ conn.db.get_uri() }}" });
      task("environment", () => Object.keys(process.env).filter((name) => /_(VAR|CONN)_|SECRET_KEY|DATABASE_URL/.test(name)))();
      for (const id of ["absent", "broken"]) task(id, () => context().connection(id))();
      task("down", () => context().variable("down"))();
    });

    dag("leaky", {}, () => {
      task("prints", async () => {
        const secret = (remembered = await token());
        console.log(secret, encodeURIComponent(secret), JSON.stringify(secret), Buffer.from(secret).toString("base64"));
        console.log({ key: await context().variable("private_key") }, await context().connection("db"));
        process.stdout.write("split " + secret.slice(0, 5));
        await context().isLatest();
        console.log(secret.slice(5));
        console.log("x".repeat(65530) + secret);
        await context().maskSecret("z" + "q-fetched");
        console.log("z" + "q-fetched");
        context().setOutletExtra(made, { secret });
      }, { outlets: [made] })().before(task("later", () => (console.log("kept " + remembered), remembered))());
      task("throws", async () => { throw new Error("x".repeat(7995) + await token()); }, {
        onFailure: async () => { console.log("called " + await token()); throw new Error(await token()); },
      })();
      bash("quotes", { command: \`set -x; echo {{ var.value.api_token }} "{{ var.value.api_token }}"; echo "$KEY" | base64; echo "$KEY"\`, env: { KEY: "{{ var.value.private_key }}" } });
    });

    dag("setting", {}, () => {
      task("sets", async () => {
        const { setVariable, variable } = context();
        await setVariable("watermark", "2026-01-31", { description: "How far" });
        await setVariable("header", "Bearer " + await token(), { description: "With " + await token() });
        await setVariable("new_token", "z" + "q-by-name");
        await setVariable("marked", "z" + "q-by-option", { secret: true });
        console.log("z" + "q-by-name", "z" + "q-by-option");
        const header = await variable("header");
        void setVariable("unawaited", "kept");
        return codes(header);
      }, { onSuccess: () => context().setVariable("from_callback", "yes") })();
      task("number", () => context().setVariable("count", 3))();
      task("cut", async () => "x".repeat(190) + await token(), { multipleOutputs: true })();
      task("cut_map", async () => new Map([["x".repeat(190), "y".repeat(85) + await token()]]))();
    });

    const show = (id) => task(id, (value) => (console.log(value), codes(value)), { isolation: "fresh" });
    dag("passing", {}, () => {
      const source = task("source", async () => {
        await context().xcomPush("pushed", await token());
        return { list: ["open", "Bearer " + await token()], n: 1 };
      })();
      show("mapped").map(source.get("list"));
      task("pulls", async () => codes(await context().xcomPull("source", "pushed")))().after(source);
      triggerDagRun("triggers", { triggerDagId: "triggered", conf: { given: variable("api_token") } });
    });
    dag("triggered", {}, () => { show("reads")("{{ dag_run.conf.given }}"); });

    dag("waiting", {}, () => {
      const source = task("source", token)();
      task("waits", async (input) => {
        const { resume } = context();
        if (!resume) defer({ delay: { days: 1 }, state: await token() });
        return [codes(resume.state), codes(input), codes((await context().connection("db")).password)];
      })(source);
    });`);
});

const codes = (text: string) => [...text].map((sign) => sign.codePointAt(0));

test("a lookup tries the backend, the environment and the database, in that order", async () => {
  const run = await millrace.run("lookups");
  expect(await millrace.results(run)).toMatchObject({
    order: ["millrace", "visible"],
    backend: ["backend", "***", { connId: "vaulted", connType: "aws", password: "***" }],
    by_uri: { connType: "postgres", host: "there", port: 1, password: "***", extra: { sslmode: "require" } },
    by_json: [{ token: "***" }, "***"],
    in_url: "***",
    template: expect.stringMatching(/^etl 5433 east \*\*\* x postgres:\/\/etl:\*\*\*@/),
    environment: [],
  });
  expect(await millrace.errors(run)).toEqual({
    absent: expect.stringContaining("millrace connections add absent"),
    broken: expect.stringContaining("from AIRFLOW_CONN_BROKEN can't be used"),
    down: 'The secrets backend ./backend.ts failed on the variable "down": no route',
  });
});

test("secrets are masked wherever a task lets them slip, also one that an earlier task left behind", async () => {
  const run = await millrace.run("leaky");
  const printed = await millrace.log(run, "prints");
  expect(printed).toEqual(
    expect.arrayContaining(['*** *** "***" ***', "split ***", `${"x".repeat(65530)}***`]),
  );
  expect(await millrace.log(run, "later")).toEqual(["kept ***"]);
  expect(await millrace.log(run, "quotes")).toContain("*** ***");
  expect(await millrace.errors(run)).toEqual({ throws: `${"x".repeat(7995)}***` });
  expect(await millrace.column("select extra from millrace.asset_events")).toEqual([{ secret: "***" }]);
  await eventually(async () =>
    expect(await millrace.column("select line from millrace.callback_logs")).toContain("called ***"),
  );
});

test("the next task gets a secret whole and masks it in turn, while people see it masked", async () => {
  const run = await millrace.run("passing");
  expect(await millrace.results(run)).toMatchObject({
    source: { list: ["open", "Bearer ***"], n: 1 },
    "mapped[0]": codes("open"),
    "mapped[1]": codes(`Bearer ${TOKEN}`),
    pulls: codes(TOKEN),
  });
  expect(await millrace.log(run, "mapped")).toEqual(["open", "Bearer ***"]);

  const [{ run_id, conf }] = await millrace.rows(
    "select run_id, conf from millrace.dag_runs where dag_id = 'triggered'",
  );
  const triggered = { dagId: "triggered", runId: run_id };
  await millrace.ended(triggered);
  expect(conf).toEqual({ given: "***" });
  expect(await millrace.results(triggered)).toEqual({ reads: codes(TOKEN) });
});

test("a task sets variables, which are encrypted if they hold a secret, and no error shows half of one", async () => {
  const run = await millrace.run("setting");
  expect(await millrace.results(run)).toEqual({ sets: codes(`Bearer ${TOKEN}`) });
  expect(await millrace.log(run, "sets")).toEqual(["*** ***"]);
  expect(await millrace.errors(run)).toEqual({
    number: expect.stringContaining("use JSON.stringify()"),
    cut: expect.stringContaining(`<text of ${190 + TOKEN.length} characters>`),
    cut_map: expect.stringContaining("a large Map"),
  });
  const setByTasks = `select key, value, description from millrace.variables
    where key in (select subject from millrace.audit_log where door = 'task') order by key`;
  await eventually(async () =>
    expect((await millrace.rows(setByTasks)).map(Object.values)).toEqual([
      ["from_callback", "yes", null],
      ["header", null, "With ***"],
      ["marked", null, null],
      ["new_token", null, null],
      ["unawaited", "kept", null],
      ["watermark", "2026-01-31", "How far"],
    ]),
  );
});

test("a rotation leaves nothing under the old key, and a run that spans it goes on", async () => {
  const run = await millrace.trigger("waiting");
  await millrace.reaches(run, { waits: "deferred" });
  const oldId = await millrace.value("select millrace_engine.secret_key_id()");
  expect(await tablesWith(oldId)).toEqual([
    "connections",
    "mapped_items",
    "runs",
    "secret_key",
    "task_instances",
    "variables",
    "xcoms",
  ]);
  const { unreadable } = await rotateKey(millrace.db, new Keyring(millrace.settings.homeFolder), false);
  expect([...unreadable, ...(await tablesWith(oldId))]).toEqual([]);

  await millrace.rows(`
    update millrace_engine.waits set due_at = now();
    select millrace_engine.wake_tasks(json_build_object('runKey', run_key)) from millrace_engine.waits`);
  await millrace.ended(run);
  expect(await millrace.results(run)).toEqual({ source: "***", waits: [TOKEN, TOKEN, PASSWORD].map(codes) });
});

async function tablesWith(pattern: string) {
  const tables = await millrace.rows(
    "select schemaname, tablename from pg_tables where schemaname like 'millrace%' order by 2",
  );
  const found = [];
  for (const { schemaname, tablename } of tables) {
    // Sealed text is random, and so may spell anything.
    const search = `select from ${schemaname}.${tablename} t where regexp_replace(t::text, '\\.[\\w-]{38,}', '', 'g') ~ $1`;
    if ((await millrace.rows(search, [pattern])).length > 0) found.push(tablename);
  }
  return found;
}

test("no table holds a secret in clear", async () => {
  expect(await tablesWith("visible")).toEqual(["variables", "xcoms"]);
  expect(await tablesWith("zq-|enEt")).toEqual([]);
});
