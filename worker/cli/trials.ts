// `dags test`, `tasks test`, `tasks render` and `connections test`: "millrace/testing" from the command line.
import { existsSync } from "node:fs";
import path from "node:path";
import type { Command } from "commander";
import { loadSettings } from "../../db/client/settings.ts";
import { isDate } from "../sdk/schedule/moments.ts";
import type { LogLine, TaskRunOptions, TestDags } from "../testing/index.ts";
import { type Session, withSession } from "./database/session.ts";
import { confOption, mapIndexOption } from "./input/arguments.ts";
import { jsonObject, jsonText } from "./input/json.ts";
import { assignments } from "./input/values.ts";
import { readConnections, readVariables, type Variable } from "./secrets/store.ts";
import { EXIT_FAILURE, explain } from "./terminal/failure.ts";
import { type Format, outputOption, printRows } from "./terminal/output.ts";
import { exitForSignal, onStopSignal } from "./terminal/signals.ts";
import { printText, remark, say } from "./terminal/streams.ts";

interface TrialFlags {
  dagfilePath?: string;
  conf?: string;
  taskParams?: string;
  var?: Record<string, string>;
  envVars?: Record<string, unknown>;
  upstream?: Record<string, unknown>;
  mapIndex?: number;
  realTime?: boolean;
  approvals?: TaskRunOptions["approvals"];
  output?: Format;
}

/** Loads a file, or the DAGs folder, into a throw-away database. That goes with this process, however it ends. */
export async function withLoadedDags(
  file: string | undefined,
  use: (dags: TestDags) => Promise<void>,
): Promise<void> {
  onStopSignal(exitForSignal);
  const { loadDags } = await import("../testing/index.ts");
  const dags = await loadDags(
    file && !existsSync(file) ? path.resolve(loadSettings().dagsFolder, file) : file,
    { projectSecrets: true },
  );
  await use(dags).finally(() => dags.close());
}

/** The project's variables and connections. A trial goes ahead without those that it can't read. */
async function projectEntries(): Promise<
  Pick<TaskRunOptions, "variables" | "secretVariables" | "connections">
> {
  const { databaseUrl, homeFolder } = loadSettings();
  const { hasLocalCluster } = await import("../../db/client/cluster/index.ts");
  if (!databaseUrl && !hasLocalCluster(homeFolder)) return {};
  const without = (what: string, error: unknown): [] => {
    remark(`Going on without the project's ${what}. ${explain(error)}`);
    return [];
  };
  const [variables = [], connections = []] = await withSession(async (session) => {
    const readable = await readVariables(session).catch((error: unknown) => {
      without("secret variables", error);
      return session.rows<Variable>("select * from millrace.variables where not is_secret");
    });
    return [
      readable,
      await readConnections(session).catch((error: unknown) => without("connections", error)),
    ] as const;
  }).catch((error: unknown) => without("variables and connections", error));
  return {
    variables: Object.fromEntries(variables.map(({ key, value }) => [key, value])),
    secretVariables: variables.filter((variable) => variable.is_secret).map(({ key }) => key),
    connections: Object.fromEntries(connections.map((connection) => [connection.conn_id, connection])),
  };
}

/** What a task got in a real run: its date, its conf and the results of the unmapped tasks just upstream. */
function recallRun(
  session: Session,
  dagId: string,
  taskId: string | undefined,
  runId: string,
): Promise<TaskRunOptions> {
  return session.one(
    `DAG '${dagId}' has no such run.`,
    `select logical_date as "logicalDate", conf::text, (
       select jsonb_object_agg(x.task_id, x.value) from millrace.xcoms x
       join millrace.task_edges e on (e.dag_id, e.upstream_task_id) = (x.dag_id, x.task_id)
       where (x.dag_id, x.run_id, x.map_index, x.key) = ($1, $2, -1, 'return_value') and e.is_current and e.downstream_task_id = $3
     ) as upstream
     from millrace.dag_runs where dag_id = $1 and run_id = $2`,
    dagId,
    runId,
    taskId,
  );
}

/** The views hide a secret from everyone, and a task that got the mask in its place would do something else. */
function refuseMasked(
  recalled: Record<string, unknown>,
  given: Record<string, unknown>,
  what: string,
  flag: string,
): void {
  for (const [name, value] of Object.entries(recalled)) {
    if (Object.hasOwn(given, name) || !JSON.stringify([name, value]).includes("***")) continue;
    throw new Error(
      `In that run, ${what} '${name}' holds ***, which is how a secret is masked. ` +
        `Give the real value with ${flag} '{${JSON.stringify(name)}: ...}'.`,
    );
  }
}

function mergeConfs(...confs: unknown[]): Record<string, unknown> {
  const texts = confs.filter((conf) => typeof conf === "string");
  return Object.fromEntries(texts.flatMap((text) => Object.entries(jsonObject(text))));
}

async function trialOptions(
  dagId: string,
  taskId: string | undefined,
  idOrDate: string | undefined,
  flags: TrialFlags,
): Promise<TaskRunOptions> {
  for (const [name, value] of Object.entries(flags.envVars ?? {})) {
    if (value === null) delete process.env[name];
    else process.env[name] = typeof value === "string" ? value : JSON.stringify(value);
  }
  const run: TaskRunOptions =
    idOrDate === undefined || isDate(idOrDate)
      ? { logicalDate: idOrDate }
      : await withSession((session) => recallRun(session, dagId, taskId, idOrDate)).catch(
          (cause: unknown) => {
            throw new Error(
              `Can't use '${idOrDate}' as a date, such as 2021-01-31, or as a run's id. ${explain(cause)}`,
              { cause },
            );
          },
        );
  const [runConf, givenConf] = [mergeConfs(run.conf), mergeConfs(flags.conf, flags.taskParams)];
  refuseMasked(run.upstream ?? {}, flags.upstream ?? {}, "the result of", "--upstream");
  refuseMasked(runConf, givenConf, "the conf's", "--conf");
  const entries = await projectEntries();
  for (const [key, value] of Object.entries(flags.var ?? {}))
    process.env[`MILLRACE_VAR_${key.toUpperCase()}`] = value;
  return {
    logicalDate: run.logicalDate,
    conf: JSON.stringify({ ...runConf, ...givenConf }),
    upstream: { ...run.upstream, ...flags.upstream },
    ...entries,
    mapIndex: flags.mapIndex,
    realTime: flags.realTime,
    approvals: flags.approvals,
  };
}

function printLogLine({ task, callback, tryNumber, line }: LogLine): void {
  const source = [task, callback && `${callback} callback`, tryNumber > 1 && `try ${tryNumber}`].filter(
    Boolean,
  );
  void printText(`[${source.join(", ")}] ${line}`);
}

async function testDag(dagId: string, date: string | undefined, flags: TrialFlags): Promise<void> {
  const options = await trialOptions(dagId, undefined, date, flags);
  await withLoadedDags(flags.dagfilePath, async (dags) => {
    const { state, error, states, tries, errors } = await dags.run(dagId, {
      ...options,
      onLog: printLogLine,
    });
    const tasks = Object.keys(states).map((id) => ({
      task_id: id,
      state: states[id],
      tries: tries[id],
      error: errors[id],
    }));
    say("");
    await printRows(tasks, { output: "table" });
    say(`The run's state is ${state}${error ? `: ${error}` : ""}`);
    if (state !== "success") process.exitCode = EXIT_FAILURE;
  });
}

async function testTask(
  dagId: string,
  taskId: string,
  idOrDate: string | undefined,
  flags: TrialFlags,
): Promise<void> {
  const options = await trialOptions(dagId, taskId, idOrDate, flags);
  await withLoadedDags(flags.dagfilePath, async (dags) => {
    const { state, error, result } = await dags.runTask(dagId, taskId, { ...options, onLog: printLogLine });
    if (result != null) say(`It returned ${JSON.stringify(result)}`);
    say(`The task's state is ${state}${error ? `: ${error}` : ""}`);
    if (state !== "success" && state !== "skipped") process.exitCode = EXIT_FAILURE;
  });
}

async function renderTask(
  dagId: string,
  taskId: string,
  idOrDate: string | undefined,
  flags: TrialFlags,
): Promise<void> {
  const options = await trialOptions(dagId, taskId, idOrDate, flags);
  await withLoadedDags(flags.dagfilePath, async (dags) => {
    const fields = await dags.render(dagId, taskId, options);
    if (flags.output) return printRows([fields], { output: flags.output });
    for (const [name, value] of Object.entries(fields)) {
      await printText(
        `# property: ${name}\n${typeof value === "string" ? value : JSON.stringify(value, null, 2)}\n`,
      );
    }
  });
}

export async function testConnection(connId: string): Promise<void> {
  const entries = await projectEntries();
  await withLoadedDags(path.join(import.meta.dirname, "scaffold/connection_test.ts"), async (dags) => {
    const { state, error } = await dags.runTask("connection_test", "connect", {
      ...entries,
      conf: { connId },
    });
    if (state !== "success") throw new Error(error);
    // Scripts look for Airflow's words.
    say("Connection success!");
  });
}

function trialCommand(parent: Command, usage: string, description: string): Command {
  return parent
    .command(usage)
    .description(description)
    .argument("[logical_date_or_run_id]", "a date (default: now), or a real run whose date and conf to use")
    .option("-f, --dagfile-path <file>", "load only this file (default: the DAGs folder)")
    .addOption(confOption())
    .option("--var <key=value>", "a variable, over the project's own; may be repeated", assignments)
    .option("--env-vars <json>", "environment variables, as a JSON object", jsonObject);
}

const REAL_TIME = [
  "--real-time",
  "sit out retry delays and sensors' intervals instead of skipping them",
] as const;

const APPROVALS = ["--approvals <json>", 'decisions by task id, such as {"sign_off": "approve"}'] as const;

export function addDagTrial(dags: Command): void {
  trialCommand(dags, "test <dag_id>", "Run a DAG once, with no server and leaving no record")
    .option(...REAL_TIME)
    .option(...APPROVALS, jsonObject)
    .action(testDag);
}

export function addTaskTrials(tasks: Command): void {
  const taskCommand = (name: string, description: string): Command =>
    trialCommand(tasks, `${name} <dag_id> <task_id>`, description)
      .option("-t, --task-params <json>", "params, as a JSON object", jsonText)
      .option("--upstream <json>", "what other tasks returned, as a JSON object by task id", jsonObject)
      .addOption(mapIndexOption());

  taskCommand("test", "Try one task once, with no server and leaving no record")
    .option(...REAL_TIME)
    .option(...APPROVALS, jsonObject)
    .action(testTask);
  taskCommand("render", "Show a task's options with their templates filled in")
    .addOption(outputOption().default(undefined))
    .action(renderTask);
}
