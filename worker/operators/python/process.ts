// Runs the interpreter, and answers its questions.
import { spawn } from "node:child_process";
import { once } from "node:events";
import type { Socket } from "node:net";
import { createInterface } from "node:readline";
import type { Context } from "../../index.ts";
import { PROGRAM } from "./program.ts";

export interface Call {
  file: string;
  name: string;
  args: readonly unknown[];
  kwargs: Record<string, unknown>;
}

/** "final" is a failure that is not to be retried. */
export type Outcome =
  { state: "success"; value: unknown } | { state: "skipped" | "failed" | "final"; message: string };

export interface Exit {
  /** Absent when the process ended before the function did. */
  outcome?: Outcome;
  code: number | null;
  signal: NodeJS.Signals | null;
}

function exactJson(root: unknown): string {
  return JSON.stringify(root, (key, value: unknown) => {
    const isObject = typeof value === "object" && value !== null && !Array.isArray(value);
    const kind = isObject ? (value.constructor as { name?: string } | undefined)?.name : typeof value;
    const isUnfit = isObject
      ? Object.getPrototypeOf(Object.getPrototypeOf(value) ?? Object.prototype) !== null
      : /bigint|function|symbol/.test(typeof value) || (typeof value === "number" && !Number.isFinite(value));
    if (isUnfit)
      throw new Error(`The ${kind} at "${key}" can't be passed to Python as JSON. Pass it as text.`);
    return value;
  });
}

function contextOf(context: Context): object {
  const names = { dag_id: context.dagId, run_id: context.runId };
  return {
    run_id: context.runId,
    params: context.params,
    logical_date: context.logicalDate.toMillis(),
    data_interval_start: context.dataIntervalStart.toMillis(),
    data_interval_end: context.dataIntervalEnd.toMillis(),
    dag_run: { ...names, conf: context.conf, run_type: context.runType },
    ti: { ...names, task_id: context.taskId, map_index: context.mapIndex, try_number: context.tryNumber },
  };
}

function lookUps(context: Context): Record<string, (...args: never[]) => unknown> {
  const absent = "\0";
  return {
    xcomPush: context.xcomPush,
    xcomPull: context.xcomPull,
    async variable(key: string, mayBeAbsent: boolean) {
      const value = await context.variable(key, mayBeAbsent ? absent : undefined);
      return value === absent ? null : value;
    },
    async connection(id: string) {
      const { connId, connType, extra, ...fields } = await context.connection(id);
      return { ...fields, conn_id: connId, conn_type: connType, extra_dejson: extra };
    },
  };
}

export async function runPython(
  interpreter: string,
  call: Call,
  env: NodeJS.ProcessEnv,
  context: Context,
): Promise<Exit> {
  const request = { ...call, context: contextOf(context) };
  exactJson(request);
  let outcome: Outcome | undefined;
  const answers = {
    ...lookUps(context),
    start: () => request,
    end: (given: Outcome) => void (outcome = given),
  };

  const child = spawn(interpreter, ["-c", PROGRAM], {
    env: {
      ...env,
      PYTHONUNBUFFERED: "1",
      PYTHONDONTWRITEBYTECODE: "1",
      PYTHONIOENCODING: "utf-8:backslashreplace",
    },
    stdio: ["ignore", "inherit", "inherit", "pipe"],
  });
  await once(child, "spawn").catch((cause: NodeJS.ErrnoException) => {
    const reason = cause.code === "ENOENT" ? "this worker has no such program" : cause.message;
    throw new Error(
      `Could not start the interpreter "${interpreter}": ${reason}. The option python chooses it.`,
      { cause },
    );
  });
  const channel = child.stdio[3] as Socket;

  async function answer(line: string): Promise<string> {
    try {
      const [name, args] = JSON.parse(line) as [keyof typeof answers, [never]];
      return JSON.stringify({ value: await Promise.resolve(answers[name](...args)) });
    } catch (error) {
      return JSON.stringify({ error: (error as Error).message });
    }
  }

  // The channel breaks only when the process dies, which its exit reports.
  channel.on("error", () => undefined);
  createInterface(channel)
    .on("error", () => undefined)
    .on("line", (line) => void answer(line).then((text) => channel.write(`${text}\n`)));
  const exited = once(child, "exit") as Promise<[Exit["code"], Exit["signal"]]>;
  try {
    const [code, signal] = await context.cancelOnKill(
      () => exited,
      () => child.kill() && exited,
    );
    return { outcome, code, signal };
  } finally {
    channel.destroy();
  }
}
