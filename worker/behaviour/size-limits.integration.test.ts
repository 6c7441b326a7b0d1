// Goes far past each limit in docs/size-limits.md, against real processes whose heaps are capped.
import { once } from "node:events";
import { truncateSync, writeFileSync } from "node:fs";
import { request } from "node:http";
import { text } from "node:stream/consumers";
import { afterAll, beforeAll, expect, test } from "vitest";
import { millraceIn } from "../cli/test-support/millrace.ts";
import { eventually, useInstallation } from "../test-support/installation.ts";

const MIB = 2 ** 20;
const env = { NODE_OPTIONS: "--max-old-space-size=512", MILLRACE_LOAD_TIMEOUT_SECONDS: "120" };
const site = useInstallation({ scheduler: false, worker: false });
const { start, fails } = millraceIn(site);

const HEADER = `import { asset, bash, chainLinear, context, dag, empty, group, task } from "millrace";
const many = (length, make) => Array.from({ length }, (_, n) => make("n" + n));\n`;
const forever = (body) => `for (let n = 0; ; n++) ${body};`;
const inDag = (body) => `dag("d", {}, () => { ${body} });`;

// prettier-ignore
const FILES = {
  dags: [forever(`dag("d" + n, {}, () => {})`), "more than 10,000 DAGs"],
  tasks: [inDag(forever(`empty("t" + n)`)), "more than 50,000 tasks"],
  groups: [inDag(forever(`group("g" + n, () => {})`)), "more than 50,000 groups"],
  edges: [inDag(`chainLinear(many(20000, (id) => empty("a" + id)), many(20000, empty))`), "more than 1,000,000 edges"],
  all_tasks: [forever(`dag("d" + n, {}, () => void many(1000, empty))`), "This file has more than 200,000 tasks"],
  text: [inDag(`const docMd = "x".repeat(1e7); many(1000, (id) => empty(id, { docMd }))`), "128,000,000 characters"],
  id: [inDag(`empty("x".repeat(1e7))`), "250"],
  declared: [`dag("d", { files: ["huge.csv"] }, () => void empty("a"));`, "limit of 16 MB"],
  declared_together: [`dag("d", { files: ["parts/*"] }, () => void empty("a"));`, "limit of 64 MB"],
  huge: ["", "limit of 16 MB"],
};
const TASKS = `
dag("small", { schedule: "* * * * *", startDate: "2999-01-01" }, () => void task("a", () => 1)());
dag("large", {}, () => {
  task("xcom", () => Array(1e5).fill("x".repeat(1e5)))();
  task("deep_xcom", () => { let value = []; for (let n = 0; n < 1e5; n++) value = [value]; return value; })();
  task("extra", () => context().setOutletExtra(asset("a"), { a: "x".repeat(1e7) }), { outlets: [asset("a")] })();
  task("items", () => 1).map(task("list", () => Array(3e6).fill(0))());
  task("template", () => context().render("{% for a in range(99999) %}{{ 'x' * 99999 }}{% endfor %}"))();
  task("template_source", () => context().render("{{ 1 }}".repeat(2e7)))();
  task("error", () => { throw new Error("x".repeat(3e7)); })();
  bash("log", { command: "head -c 1000000000 /dev/zero | tr '\\\\0' x; echo; echo the end" });
});`;

let services, origin, token;

function sparse(name: string, bytes: number) {
  site.write(name, "");
  truncateSync(site.path("dags", name), bytes);
  return site.path("dags", name);
}

beforeAll(async () => {
  for (const [name, [code]] of Object.entries(FILES)) site.write(`${name}.ts`, HEADER + code);
  for (const name of ["huge.ts", "huge.csv"]) sparse(name, 4096 * MIB);
  for (let n = 0; n < 200; n++) sparse(`parts/${n}`, 15 * MIB);
  await site.rows("select millrace.create_user('u', 'a password', '{Admin}')");
  token = await site.value("select millrace.create_token('t', username => 'u')");
  site.write("a.ts", HEADER + TASKS);
  services = start("standalone -p 0", { env });
  origin = await new Promise((resolve) => {
    for (const stream of [services.child.stdout, services.child.stderr])
      stream.on("data", (output) => /http:\/\/127\.0\.0\.1:\d+/.exec(output)?.forEach(resolve));
  });
  await eventually(
    () => site.rows("select millrace.unpause_dag('small'), millrace.unpause_dag('large')"),
    170_000,
  );
});

afterAll(async () => {
  services.pressCtrlC();
  await services.ended;
});

test.for(Object.entries(FILES))("a DAG file with too much: %s", async ([name, [, refusal]]) => {
  const message = await eventually(async () => {
    const [row] = await site.rows("select * from millrace.import_errors where filename = $1", [`${name}.ts`]);
    expect(row).toBeDefined();
    return JSON.stringify(row);
  }, 170_000);
  expect(message).toContain(refusal);
});

test("a task that makes too much fails alone, and too long a log keeps its end", async () => {
  const run = await site.trigger("large");
  await eventually(async () => expect(await site.state(run)).toBe("failed"), 170_000);
  const { error, ...errors } = await site.errors(run);
  expect(error.length).toBeLessThan(8100);
  expect(errors).toEqual({
    xcom: expect.stringContaining("limit of 16 MiB"),
    deep_xcom: expect.stringContaining("500 levels"),
    extra: expect.stringContaining("limit of 1 MiB"),
    items: expect.stringContaining("the limit here is 500000"),
    template: expect.stringContaining("limit of 4000000 characters"),
    template_source: expect.stringContaining("limit of 4000000 characters"),
  });
  const log = await site.log(run, "log");
  expect(log.join("").length).toBeLessThan(33 * MIB);
  expect(log).toContain("the end");
});

const LONG = "repeat('x', 30000000)";
const LARGE = `jsonb_build_object('a', ${LONG})`;
const DEEP = `('{"a":' || repeat('[', 5000) || repeat(']', 5000) || '}')::jsonb`;
const DIGITS = `('{"a":[' || repeat('1e100000,', 100000) || '1]}')::jsonb`;

test.for([
  [`trigger_dag('small', ${LARGE})`, "limit of 1 MiB"],
  [`trigger_dag('small', ${DEEP})`, "500 levels"],
  [`trigger_dag('small', ${DIGITS})`, "1,000 digits"],
  [`trigger_dag('small', run_id => ${LONG})`, "250 characters"],
  [`set_xcom('small', 'kept', 'a', 'k', ${LARGE})`, "limit of 16 MiB"],
  [`set_xcom('small', 'kept', 'a', 'k', ${DEEP})`, "500 levels"],
  [`set_xcom('small', 'kept', 'a', ${LONG}, '1')`, "512 characters"],
  [`set_note('small', 'kept', ${LONG})`, "10,000 characters"],
  [`hold_task('small', 'kept', 'a', ${LONG})`, "1,000 characters"],
  [`emit_asset_event('a', ${LARGE})`, "limit of 1 MiB"],
  [`emit_asset_event(${LONG})`, "1500 bytes"],
  [`set_variable('kept', ${LONG})`, "limit of 1 MiB"],
  [`set_variable(${LONG}, 'a')`, "250 characters"],
  [`set_variable('kept', 'new', ${LONG})`, "10,000 characters"],
  [`describe_variable('kept', ${LONG})`, "10,000 characters"],
  [`set_connection('c', 'http', login => ${LONG})`, "limit of 1 MiB"],
  [`set_connection('c', 'http', host => ${LONG})`, "500 characters"],
  [`set_pool(${LONG}, 1)`, "256 characters"],
  [`set_pool('p', 1, ${LONG})`, "10,000 characters"],
  [`set_calendar('c', description => ${LONG})`, "10,000 characters"],
  [`set_calendar_day('kept', '2031-01-01', ${LONG})`, "10,000 characters"],
  [
    `import_calendar('c', jsonb_build_array(jsonb_build_object('day', '2031-01-01', 'name', ${LONG})))`,
    "10,000 characters",
  ],
  [`create_user(${LONG})`, "256"],
])("%s is refused", async ([call, refusal]) => {
  await site.rows("select millrace.set_variable('kept', 'old'), millrace.set_calendar('kept')");
  if (!(await site.state({ dagId: "small", runId: "kept" })))
    await site.rows("select millrace.trigger_dag('small', run_id => 'kept')");
  const { message, hint } = await site.rows(`select millrace.${call}`).catch((error) => error);
  expect(`${message} ${hint}`.slice(0, 1000)).toContain(refusal);
  expect(message.length).toBeLessThan(1000);
  expect(await site.value("select value from millrace.variables where key = 'kept'")).toBe("old");
});

test("a backfill of too many intervals fails, and makes no run", async () => {
  await site.rows("select millrace.backfill('small', '1980-01-01'::date, '2020-01-01'::date)");
  await eventually(
    async () =>
      expect(await site.value("select error from millrace.backfills")).toContain("more than 100000"),
    170_000,
  );
  expect(await site.rows("select from millrace.dag_runs where run_type = 'backfill'")).toEqual([]);
});

test.for(["/graphql", "/api/v2/variables"])("%s refuses a large or a deep request", async (path) => {
  async function post(body) {
    const headers = { authorization: `Bearer ${token}`, "content-type": "application/json" };
    const sending = request(origin + path, { method: "POST", headers });
    // With no stated length. The server may hang up once it has answered.
    sending.on("error", () => undefined).on("socket", (socket) => socket.on("error", () => undefined));
    sending.write(body);
    const [response] = await once(sending.end(), "response");
    return { status: response.statusCode, text: await text(response) };
  }
  expect(await post(Buffer.alloc(64 * MIB, " "))).toEqual({
    status: 413,
    text: expect.stringContaining("4 MiB"),
  });
  const deep = "[".repeat(MIB) + "]".repeat(MIB);
  const { status } = await post(
    `{"query": "{ __typename }", "key": "k", "variables": {"a": ${deep}}, "value": ${deep}}`,
  );
  expect([400, 413, 422]).toContain(status);
});

test("too large a file imports nothing", async () => {
  expect(await fails(["variables", "import", sparse("huge.json", 1024 * MIB)], 1, { env })).toContain(
    "64 MiB",
  );
  writeFileSync(site.path("long.yaml"), "- a\n".repeat(10 * MIB));
  expect(await fails("connections import long.yaml", 1, { env })).toContain("4 MiB");
});

test("after all that, the same processes still do their work", async () => {
  expect((await site.run("small")).state).toBe("success");
  expect(services.child.exitCode).toBeNull();
});
