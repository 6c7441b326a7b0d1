// Stands between a runner and the database: secrets go to the runner in clear, and come back masked or sealed.
import { describeError } from "../../db/client/errors.ts";
import { patiently } from "../executor/patiently.ts";
import type { Assignment } from "../executor/runner.ts";
import type { Outcome, Questions } from "../sdk/attempt.ts";
import type { Masker } from "./masker.ts";
import { maskJson, openJson, sealJson, withoutSeals } from "./task-data.ts";
import type { Vault } from "./vault.ts";

/** The field of a question whose JSON is stored for other tasks. */
const PASSED_ON: Partial<Record<string, string>> = { xcom_push: "value", trigger_run: "conf" };

/** `isWanted` says whether to keep waiting for the database. Throws when the brief holds what this key can't open. */
export function guardSecrets(inner: Assignment, vault: Vault, isWanted: () => boolean): Assignment {
  const inBrief: string[] = [];
  const brief = openJson(inner.work.brief, vault.keyring, (secret) => inBrief.push(secret));
  /** The runner's, which also knows what earlier attempts may have left in its modules. */
  let masker: Masker;
  let output: ReturnType<Masker["stream"]> | undefined;
  let hasStarted = false;

  async function sealed(json: string): Promise<string> {
    if (maskJson(json, masker) === json) return json;
    return sealJson(json, masker, vault.keyring, await patiently(() => vault.currentKeyId(), isWanted));
  }

  async function sealedQuestion(name: string, question: string): Promise<string> {
    if (name === "set_variable") {
      const { key, value, description, isSecret } = JSON.parse(question) as Questions["set_variable"]["ask"];
      return JSON.stringify({
        key,
        value,
        description: description && masker.mask(description),
        isSecret: isSecret === true || masker.mask(value) !== value,
      });
    }
    const field = PASSED_ON[name];
    if (field === undefined || masker.isEmpty) return question;
    const fields = JSON.parse(question) as Record<string, string | undefined>;
    return JSON.stringify({ ...fields, [field]: fields[field] && (await sealed(fields[field])) });
  }

  async function protect(outcome: Outcome): Promise<Outcome> {
    if (outcome.state === "failed") return { ...outcome, error: masker.mask(outcome.error) };
    if (outcome.state === "skipped") return outcome;
    if (outcome.state === "deferred") {
      const { state } = outcome.deferral;
      return { ...outcome, deferral: { ...outcome.deferral, state: state && (await sealed(state)) } };
    }
    const extras = Object.entries(outcome.assetExtras ?? {}).map(
      ([uri, extra]) => [uri, JSON.parse(maskJson(JSON.stringify(extra), masker))] as const,
    );
    return {
      ...outcome,
      value: outcome.value && (await sealed(outcome.value)),
      assetExtras: outcome.assetExtras && Object.fromEntries(extras),
    };
  }

  return {
    ...inner,
    work: { ...inner.work, brief },
    onStart(runnersMasker) {
      hasStarted = true;
      masker = runnersMasker;
      for (const secret of inBrief) masker.add(secret);
    },
    onOutput: (chunk) => (output ??= masker.stream((masked) => inner.onOutput(masked))).write(chunk),
    onRendered: (fields) => inner.onRendered?.(maskJson(fields, masker)),
    ask: async (name, question) =>
      vault
        .answer(
          name,
          await sealedQuestion(name, question),
          (...asked) => inner.ask(...asked),
          (secret) => masker.add(secret),
        )
        .catch((cause: Error) => {
          throw new Error(withoutSeals(cause.message), { cause });
        }),
    onDone(outcome, interruption) {
      output?.end();
      if (!hasStarted || masker.isEmpty) return inner.onDone(outcome, interruption);
      protect(outcome).then(
        (safe) => inner.onDone(safe, interruption),
        (cause: unknown) => {
          const error = `The task's result holds a secret, and could not be encrypted: ${describeError(cause)}`;
          inner.onDone({ state: "failed", error, mayRetry: true }, error);
        },
      );
    },
  };
}
