import type { UnpackedVersion } from "../loader/layout.ts";
import type { Outcome, Questions } from "../sdk/attempt.ts";

export interface Work {
  kind: "attempt" | "callback";
  version: UnpackedVersion;
  /** The JSON text of an AttemptBrief or a CallbackBrief, as SQL wrote it. */
  brief: string;
}

export type ToRunner =
  | { type: "work"; work: Work }
  | { type: "answer"; id: number; answer?: string; error?: string }
  | { type: "abort"; reason: string };

export type FromRunner =
  | { type: "ready" }
  | { type: "evaluated" }
  | { type: "expect-clean-up" }
  | { type: "ask"; id: number; name: keyof Questions; question: string }
  | { type: "rendered"; fields: string }
  | { type: "done"; outcome: Outcome; isReusable: boolean; wasQuick: boolean };

export interface RunnerSettings {
  projectFolder: string;
  baseUrl: string;
  secretsBackend?: string;
}
