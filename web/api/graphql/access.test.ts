import {
  buildClientSchema,
  getIntrospectionQuery,
  getNamedType,
  isLeafType,
  isObjectType,
} from "postgraphile/graphql";
import { beforeAll, describe, expect, test } from "vitest";
import { eventually } from "../../../worker/test-support/installation.ts";
import { setUpTwoTeams, upcomingRunsOf } from "../../../worker/test-support/two-teams.ts";
import { useWebserver } from "../../test-support/webserver.ts";
import { clientOf } from "./test-support/client.ts";
import { lists, mutations, otherQueries, subscriptions } from "./test-support/rules.ts";

const { millrace, web } = useWebserver();
let tokens: Record<string, string>;
let schema: any;
const skippedRuns: Record<string, string> = {};
const as = (user: string) => clientOf(web, () => tokens[user]);

beforeAll(async () => {
  await millrace.define(
    `dag("hidden_stuck", {}, () => { bash("t", { command: "true", pool: "hidden_none" }); });`,
  );
  tokens = await setUpTwoTeams(millrace);
  await millrace.rows(`
    insert into millrace_engine.schedule_faults (dag_key, stage, message, failed_at)
      select dag_key, 'manual_interval', dag_id || ' fault', now() from millrace_engine.dags join millrace_engine.plans using (dag_key);
    select millrace.set_connection('hidden_db', 'http')`);
  await millrace.reaches(await millrace.trigger("hidden_stuck"), { t: "queued" });
  for (const team of ["mine", "hidden"]) skippedRuns[team] = (await upcomingRunsOf(millrace, team)).skipped;
  schema = buildClientSchema(await as("admin").data(getIntrospectionQuery()));
});

const fieldsOf = (type: any): any[] => Object.values((getNamedType(type) as any).getFields());
const isLeaf = (field: any) => isLeafType(getNamedType(field.type));
const namesOf = (fields: any[]) => fields.map(({ name }) => name).sort();
const rowType = (type: any) =>
  getNamedType(fieldsOf(type).find(({ name }) => name === "nodes")?.type ?? type);
const leaves = (type: any) => namesOf(fieldsOf(rowType(type)).filter(isLeaf)).join(" ");
const queryField = (name: string) => schema.getQueryType().getFields()[name];
const isList = (type: any) => rowType(type) !== getNamedType(type);
const select = ({ name, type }: any, inner = leaves(type)) =>
  isList(type) ? `${name} { totalCount nodes { ${inner} } }` : `${name} { ${inner} }`;

test("every field of the schema has a rule", () => {
  const lookUps = Object.values(lists).flatMap(([, lookUp]) => lookUp ?? []);
  expect(namesOf(fieldsOf(schema.getQueryType()))).toEqual(
    [...Object.keys(lists), ...lookUps, ...Object.keys(otherQueries)].sort(),
  );
  expect(namesOf(fieldsOf(schema.getMutationType()))).toEqual(Object.keys(mutations).sort());
  expect(namesOf(fieldsOf(schema.getSubscriptionType()))).toEqual(Object.keys(subscriptions).sort());

  const ruled: Record<string, string> = {
    RunsChanged: "runs",
    TaskInstancesChanged: "changed removed",
    CalendarImport: "days",
  };
  for (const [list, [, , relations = ""]] of Object.entries(lists))
    ruled[rowType(queryField(list).type)!.name] = relations;
  for (const type of Object.values<any>(schema.getTypeMap()).filter(isObjectType)) {
    if (/^(__.*|Query|Mutation|Subscription|.+Connection|.+Edge)$/.test(type.name)) continue;
    expect(namesOf(fieldsOf(type).filter((field) => !isLeaf(field))).join(" "), type.name).toBe(
      ruled[type.name] ?? "",
    );
  }
});

test("every view and function has a field, except those that serve the webserver itself", async () => {
  const objects = await millrace.column(`
    select relname from pg_class where relnamespace = 'millrace'::regnamespace and relkind = 'v'
    union select proname from pg_proc where pronamespace = 'millrace'::regnamespace`);
  const fields = namesOf([schema.getQueryType(), schema.getMutationType()].flatMap(fieldsOf));
  const missing = objects.filter(
    (name) => !fields.includes(name.replace(/_(.)/g, (_: string, c: string) => c.toUpperCase())),
  );
  expect(missing.sort()).toEqual([
    "read_metrics",
    "runs_by_task_duration",
    "sealing_brief",
    "set_sealed_connection",
    "set_sealed_variable",
  ]);
});

describe.each(Object.entries(lists))("%s", (list, [least, lookUp]) => {
  const allowed = { limited: ["limited", "viewer", "admin"], viewer: ["viewer", "admin"], admin: ["admin"] }[
    least
  ];

  test("shows each user their own rows, with all their relations", async () => {
    const field = queryField(list);
    const relations = fieldsOf(rowType(field.type)).filter((each) => !isLeaf(each));
    const query = `{ ${select(field, [leaves(field.type), ...relations.map((each) => select(each))].join(" "))} }`;
    expect(await as("nobody").error(query)).toMatchObject({ code: "UNAUTHENTICATED" });

    for (const user of ["limited", "viewer", "admin"]) {
      const { nodes, totalCount } = (await as(user).data(query))[list];
      expect(nodes.length > 0, user).toBe(allowed.includes(user));
      expect(Math.min(totalCount, 100), user).toBe(nodes.length);
      if (user === "limited") expect(JSON.stringify(nodes)).not.toContain("hidden");
      if (user === "admin") continue;
      // A relation leads nowhere that the user couldn't go directly.
      for (const { name, type } of relations) {
        // A function of the row itself, whose words are checked above.
        if (name === "whyWaiting") continue;
        const [, [leastThere]] = Object.entries(lists).find(
          ([other]) => rowType(queryField(other).type) === rowType(type),
        )!;
        if (leastThere === "limited" || leastThere === user) continue;
        for (const node of nodes)
          expect(node[name], name).toEqual(isList(type) ? { totalCount: 0, nodes: [] } : null);
      }
    }
  });

  if (!lookUp) return;
  test("finds by key just the rows that it lists", async () => {
    const key = namesOf(queryField(lookUp).args);
    const listed = async (user: string): Promise<any[]> =>
      (await as(user).data(`{ ${list}(first: 1000) { nodes { ${key} } } }`))[list].nodes;
    const rows = (await listed("admin")).slice(0, 12);
    const lookUps = rows.map(
      (row, n) => `r${n}: ${lookUp}(${key.map((k) => `${k}: ${JSON.stringify(row[k])}`)}) { ${key} }`,
    );
    expect(await as("nobody").error(`{ ${lookUps} }`)).toMatchObject({ code: "UNAUTHENTICATED" });
    for (const user of ["limited", "viewer"]) {
      const visible = (await listed(user)).map((row) => JSON.stringify(row));
      expect(Object.values(await as(user).data(`{ ${lookUps} }`)), user).toEqual(
        rows.map((row) => (visible.includes(JSON.stringify(row)) ? row : null)),
      );
    }
  });
});

test("a filter through a relation can't test for hidden rows", async () => {
  const query = `{ assets(filter: { events: { some: { sourceDagId: { equalTo: "hidden" } } } }) { totalCount }
    dagRuns(filter: { dagId: { equalTo: "mine" }, taskInstances: { some: { workerExists: true } } }) { totalCount } }`;
  expect(await as("limited").data(query)).toEqual({ assets: { totalCount: 0 }, dagRuns: { totalCount: 0 } });
  expect(await as("viewer").data(query)).toEqual({ assets: { totalCount: 1 }, dagRuns: { totalCount: 1 } });
});

describe.each([
  ["query", otherQueries],
  ["subscription", subscriptions],
  ["mutation", mutations],
])("%s", (kind, rules) => {
  test.each(Object.entries(rules))("%s follows its rule", async (field, [call, ...expected]) => {
    async function outcome(user: string, dagId: string) {
      const backfillId = await millrace.value(
        "select backfill_id from millrace.backfills where dag_id = $1",
        [dagId],
      );
      const filled = call
        .replaceAll("DAG", dagId)
        .replace("BACKFILL", backfillId)
        .replace("UPCOMING", skippedRuns[dagId]!);
      const query = `${kind} { ${field}${filled} }`;
      if (kind !== "subscription") return (await as(user).error(query))?.code ?? "OK";
      const { events, codes } = as(user).watch(query);
      await eventually(() => expect([...events, ...codes]).not.toEqual([]));
      return codes[0] ?? "OK";
    }
    expect([
      await outcome("nobody", "mine"),
      await outcome("viewer", "mine"),
      await outcome("limited", "mine"),
      await outcome("limited", "hidden"),
    ]).toEqual(["UNAUTHENTICATED", ...expected]);
  });
});

test("a hidden run causes no event at all", async () => {
  const [limited, viewer] = ["limited", "viewer"].map((user) =>
    as(user).watch("subscription { runsChanged { runs { runId state } } }"),
  );
  await eventually(() => expect(limited!.events.length && viewer!.events.length).toBeTruthy());
  for (const dagId of ["hidden", "mine"]) {
    const runId = `${dagId}_watched`;
    await millrace.rows("select millrace.trigger_dag($1, run_id => $2)", [dagId, runId]);
    const watcher = dagId === "mine" ? limited : viewer;
    await eventually(() =>
      expect(watcher!.events.flatMap(({ runs }) => runs)).toContainEqual({ runId, state: "success" }),
    );
  }
  expect(JSON.stringify(limited!.events)).not.toContain("hidden");
  for (const { runs } of limited!.events.slice(1)) expect(runs).toEqual(runs.map(() => expect.any(Object)));
  expect(limited!.events.slice(1).filter(({ runs }) => runs.length === 0)).toEqual([]);
});
