// Loaded by the child process that renders a task. It has no line to the database, so it returns the questions that
// it met, and is called again with their answers.
import type { AttemptBrief, Host, Questions } from "../sdk/attempt.ts";
import type { DagDefinition, Values } from "../sdk/definition.ts";
import { renderTask } from "../sdk/execute/index.ts";
import { isLookup } from "../secrets/environment.ts";
import { consultingBackend } from "../secrets/backend.ts";

export interface RenderRequest {
  brief: AttemptBrief;
  /** JSON text, by the JSON text of `[name, question]`. */
  answers: Record<string, string>;
  projectFolder: string;
  secretsBackend?: string;
}

export interface RenderReply {
  fields?: Values;
  unanswered: [key: string, name: keyof Questions, question: string][];
}

export async function renderInChild(
  definition: DagDefinition,
  { brief, answers, projectFolder, secretsBackend }: RenderRequest,
): Promise<RenderReply> {
  const unanswered: RenderReply["unanswered"] = [];
  const consult = secretsBackend ? consultingBackend(secretsBackend, projectFolder) : undefined;
  const host: Host = {
    signal: new AbortController().signal,
    logUrl: "",
    expectCleanUp: () => undefined,
    keepRendered: () => undefined,
    async ask(name, question) {
      if (name === "xcom_push" || name === "set_variable") return {};
      const key = JSON.stringify([name, question]);
      const answer = answers[key];
      if (answer !== undefined) return JSON.parse(answer) as never;
      const asked = consult && isLookup(name) ? await consult(name, question) : question;
      unanswered.push([key, name, JSON.stringify(asked)]);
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
