// Loaded by the child process that renders a task. It has no line to the database, so it returns the questions that
// it met, and is called again with their answers.
import type { AttemptBrief, Host } from "../sdk/attempt.ts";
import type { DagDefinition, Values } from "../sdk/definition.ts";
import { renderTask } from "../sdk/execute/index.ts";

export interface RenderRequest {
  brief: AttemptBrief;
  /** JSON text, by the JSON text of `[name, question]`. */
  answers: Record<string, string>;
}

export interface RenderReply {
  fields?: Values;
  unanswered: string[];
}

export async function renderInChild(
  definition: DagDefinition,
  { brief, answers }: RenderRequest,
): Promise<RenderReply> {
  const unanswered: string[] = [];
  const host: Host = {
    signal: new AbortController().signal,
    logUrl: "",
    keepRendered: () => undefined,
    async ask(name, question) {
      if (name === "xcom_push") return {};
      const key = JSON.stringify([name, question]);
      const answer = answers[key];
      if (answer !== undefined) return JSON.parse(answer) as never;
      unanswered.push(key);
      throw new Error("Not answered yet");
    },
  };
  try {
    return { fields: await renderTask(definition, brief, host), unanswered };
  } catch (error) {
    if (unanswered.length === 0) throw error;
    return { unanswered };
  }
}
