import type { AttemptBrief, CallbackBrief, Host, Questions } from "../sdk/attempt.ts";
import { storableText } from "../sdk/json.ts";
import type { Consult } from "../secrets/backend.ts";
import { isLookup } from "../secrets/environment.ts";
import type { FromRunner, ToRunner } from "./protocol.ts";

let questionCount = 0;

/** One attempt's line to its worker. */
export class RunnerHost implements Host {
  readonly #brief: AttemptBrief | CallbackBrief;
  readonly #baseUrl: string;
  readonly #send: (message: FromRunner) => void;
  readonly #consult: Consult | undefined;
  readonly #unanswered = new Map<number, PromiseWithResolvers<string>>();
  #controller: AbortController | undefined;
  #hasEnded = false;

  constructor(
    brief: AttemptBrief | CallbackBrief,
    baseUrl: string,
    send: (message: FromRunner) => void,
    consult?: Consult,
  ) {
    this.#consult = consult;
    this.#brief = brief;
    this.#baseUrl = baseUrl;
    this.#send = send;
  }

  get signal(): AbortSignal {
    return (this.#controller ??= new AbortController()).signal;
  }

  get logUrl(): string {
    const { dagId, runId, taskId, mapIndex, tryNumber } = this.#brief;
    const run = `${this.#baseUrl}/dags/${encodeURIComponent(dagId)}/runs/${encodeURIComponent(runId)}`;
    if (taskId === null) return run;
    const item = mapIndex < 0 ? "" : `/mapped/${mapIndex}`;
    return `${run}/tasks/${encodeURIComponent(taskId)}${item}?try_number=${tryNumber}`;
  }

  async ask<Name extends keyof Questions>(
    name: Name,
    question: Questions[Name]["ask"],
  ): Promise<Questions[Name]["answer"]> {
    const asked = this.#consult && isLookup(name) ? await this.#consult(name, question) : question;
    if (this.#hasEnded) throw new Error("This task has ended. Await everything that uses its context.");
    const answer = Promise.withResolvers<string>();
    this.#unanswered.set(++questionCount, answer);
    this.#send({ type: "ask", id: questionCount, name, question: JSON.stringify(asked) });
    return JSON.parse(await answer.promise) as Questions[Name]["answer"];
  }

  expectCleanUp(): void {
    if (!this.#hasEnded) this.#send({ type: "expect-clean-up" });
  }

  keepRendered(fields: Record<string, unknown>): void {
    const storable = (_key: string, value: unknown): unknown =>
      typeof value === "string" ? storableText(value) : value;
    if (!this.#hasEnded) this.#send({ type: "rendered", fields: JSON.stringify(fields, storable) });
  }

  receive({ id, answer, error }: ToRunner & { type: "answer" }): void {
    const question = this.#unanswered.get(id);
    this.#unanswered.delete(id);
    if (answer === undefined) question?.reject(new Error(error));
    else question?.resolve(answer);
  }

  abort(reason: string): void {
    (this.#controller ??= new AbortController()).abort(new Error(reason));
  }

  /** Waits for questions that the task didn't await, so that a forgotten `await xcomPush()` still counts. */
  async end(): Promise<void> {
    while (this.#unanswered.size > 0) {
      await Promise.allSettled([...this.#unanswered.values()].map((question) => question.promise));
    }
    this.#hasEnded = true;
  }
}
