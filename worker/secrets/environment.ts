/** Children don't inherit these. They ask, so that what they get is masked. */
export const ENTRY_NAMES = /^(MILLRACE|AIRFLOW)_(VAR|CONN)_/;

export function fromEnvironment(
  environment: NodeJS.ProcessEnv,
  kind: "VAR" | "CONN",
  id: string,
): { name: string; text: string } | undefined {
  for (const product of ["MILLRACE", "AIRFLOW"]) {
    const name = `${product}_${kind}_${id.toUpperCase()}`;
    const text = environment[name];
    if (text !== undefined && (kind === "VAR" || text.trim() !== "")) return { name, text };
  }
  return undefined;
}

export function backendName(environment: NodeJS.ProcessEnv): string | undefined {
  return environment.MILLRACE_SECRETS_BACKEND?.trim() || undefined;
}

/** The questions that a backend or the environment may answer. */
export function isLookup(question: string): question is "variable" | "connection" {
  return question === "variable" || question === "connection";
}
