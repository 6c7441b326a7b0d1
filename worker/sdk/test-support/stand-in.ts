// Runs attempts in this process against a stand-in for the engine.
import { vi } from "vitest";
import type { AttemptBrief, Host, Questions } from "../attempt.ts";
import { compileDag } from "../compile/index.ts";
import { dag } from "../dag.ts";
import type { DagDefinition } from "../definition.ts";
import { executeAttempt } from "../execute/index.ts";
import type { DagOptions } from "../options.ts";

const NOW = "2021-02-28T20:00:00.000Z";

export type Answers = {
  [Name in keyof Questions]?: (question: Questions[Name]["ask"]) => Questions[Name]["answer"];
};

export function briefFor(taskId: string, changes: Partial<AttemptBrief> = {}): AttemptBrief {
  return {
    dagId: "demo",
    runId: "nightly",
    runType: "scheduled",
    logicalDate: "2021-02-27T20:00:00.000Z",
    dataIntervalStart: "2021-02-27T20:00:00.000Z",
    dataIntervalEnd: NOW,
    conf: {},
    now: NOW,
    firstStartedAt: NOW,
    taskId,
    mapIndex: -1,
    tryNumber: 1,
    inputs: null,
    item: null,
    resume: null,
    ...changes,
  };
}

export function standInHost(answers: Answers = {}, signal = new AbortController().signal) {
  const asked: [string, unknown][] = [];
  const rendered: Record<string, unknown> = {};
  const host: Host = {
    signal,
    logUrl: "http://localhost/log",
    expectCleanUp() {},
    keepRendered: (fields) => void Object.assign(rendered, fields),
    async ask(name, question) {
      asked.push([name, question]);
      const answer = answers[name] ?? (name === "xcom_push" ? () => ({}) : undefined);
      if (!answer) throw new Error(`The test has no answer to ${name}.`);
      return answer(question as never) as never;
    },
  };
  return { host, asked, rendered };
}

export function graphOf(body: () => unknown, options: DagOptions = {}) {
  return compileDag(dag("demo", options, body));
}

/** A DAG that has passed the compiler, as every one that reaches a runner has. */
export function demo(body: () => unknown, options: DagOptions = {}): DagDefinition {
  const definition = dag("demo", options, body);
  compileDag(definition);
  return definition;
}

type Setting = Partial<AttemptBrief> & {
  answers?: Answers;
  signal?: AbortSignal;
  onLog?: (text: string) => void;
};

export async function attempt(definition: DagDefinition, taskId: string, setting: Setting = {}) {
  const { answers, signal, onLog, ...changes } = setting;
  const { host, asked, rendered } = standInHost(answers, signal);
  let log = "";
  const write = (text: unknown) => {
    if (onLog) onLog(String(text));
    else log += String(text);
    return true;
  };
  const spies = [
    ...[process.stdout, process.stderr].map((stream) => vi.spyOn(stream, "write").mockImplementation(write)),
    ...(["log", "error"] as const).map((method) => vi.spyOn(console, method).mockImplementation(write)),
  ];
  try {
    const outcome: any = await executeAttempt(definition, briefFor(taskId, changes), host);
    const value = outcome.value === undefined ? undefined : JSON.parse(outcome.value);
    return { ...outcome, value, log, asked, rendered };
  } finally {
    for (const spy of spies) spy.mockRestore();
  }
}

export function secondsAfterStart(seconds: number): string {
  return new Date(Date.parse(NOW) + seconds * 1000).toISOString();
}
