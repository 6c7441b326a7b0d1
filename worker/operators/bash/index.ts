import type { Context } from "../../sdk/context.ts";
import { skip } from "../../sdk/endings.ts";
import { defineOperator } from "../../sdk/operator.ts";
import type { Code } from "../../sdk/references.ts";
import type { runBash } from "./process.ts";

export interface BashOptions {
  /** A template, or the path of a `.sh` file that holds one. */
  command: Code;
  /** Replaces the environment, unless `appendEnv` is set. Values other than text are written as JSON. */
  env?: Record<string, unknown>;
  appendEnv?: boolean;
  /** Default: the folder with the DAG's stored files. */
  cwd?: string;
  /** Default: 99. */
  skipOnExitCode?: number | readonly number[];
}

const DEFAULT_SKIP_CODE = 99;

/** Kept, since each `import()` resolves its path again. */
let processModule: Promise<{ runBash: typeof runBash }> | undefined;

function contextVariables(context: Context): NodeJS.ProcessEnv {
  const { logicalDate } = context;
  const fraction =
    logicalDate.millisecond === 0 ? "" : `.${String(logicalDate.millisecond).padStart(3, "0")}000`;
  return {
    AIRFLOW_CTX_DAG_OWNER: context.owner,
    AIRFLOW_CTX_DAG_ID: context.dagId,
    AIRFLOW_CTX_TASK_ID: context.taskId,
    AIRFLOW_CTX_LOGICAL_DATE: `${logicalDate.toJSDate().toISOString().slice(0, 19)}${fraction}+00:00`,
    AIRFLOW_CTX_TRY_NUMBER: String(context.tryNumber),
    AIRFLOW_CTX_DAG_RUN_ID: context.runId,
  };
}

function environmentFor({ env, appendEnv }: BashOptions, context: Context): NodeJS.ProcessEnv {
  const given = Object.entries(env ?? {}).map(([name, value]) => {
    const text = value == null ? undefined : typeof value === "string" ? value : JSON.stringify(value);
    if (text?.includes("\0")) throw new Error(`env.${name} holds a NUL character, which no environment can.`);
    return [name, text] as const;
  });
  return {
    ...(env && !appendEnv ? { PATH: process.env.PATH } : process.env),
    ...Object.fromEntries(given),
    ...contextVariables(context),
    // The worker finds a task's processes by this.
    MILLRACE_RUNNER: process.env.MILLRACE_RUNNER,
  };
}

/** Runs a command in bash. The last line of its standard output is its XCom. */
export const bash = defineOperator<BashOptions, string>({
  name: "bash",
  options: {
    command: {
      kind: "text",
      required: true,
      language: "bash",
      scriptExtensions: [".sh", ".bash"],
      knownAs: ["bashCommand"],
    },
    env: { kind: "object" },
    appendEnv: { kind: "boolean" },
    cwd: { kind: "text" },
    skipOnExitCode: { kind: "integers", knownAs: ["skipExitCode"] },
  },
  validate({ command, env = {} }) {
    if (command.includes("\0")) throw new Error("command holds a NUL character, which bash can't run.");
    const name = Object.keys(env ?? {}).find((key) => !/^[^=\0]+$/.test(key));
    if (name !== undefined)
      throw new Error(`${JSON.stringify(name)} in env can't be the name of an environment variable.`);
  },
  async execute(options, context) {
    const { runBash } = await (processModule ??= import("./process.ts"));
    const { command, cwd = ".", skipOnExitCode = DEFAULT_SKIP_CODE } = options;
    const { code, signal, lastLine } = await runBash(
      command,
      cwd,
      environmentFor(options, context),
      context.signal,
    );
    if (code === null) throw new Error(`The command was ended by ${signal}.`);
    if ([skipOnExitCode].flat().includes(code)) skip(`the command exited with code ${code}.`);
    if (code !== 0) throw new Error(`The command failed with exit code ${code}.`);
    if (lastLine === undefined)
      process.stderr.write("\nThe last line of output is too long to be an XCom, so there is none.\n");
    return lastLine as string;
  },
});
