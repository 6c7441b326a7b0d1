import { isJsonObject, parseIfJson } from "../../../db/client/exact-json.ts";
import { saveVariable } from "../../../db/client/secrets/index.ts";
import { type SecretPatterns, secretPatterns, sensitiveParts } from "../../../db/client/secrets/sensitive.ts";
import { variableOf } from "../../../db/client/secrets/variable-entry.ts";
import { withSession } from "../database/session.ts";
import { count, remark, say } from "../terminal/streams.ts";
import { importEntries } from "./entries-file.ts";
import { readVariables, save, type Variable, writeExport } from "./store.ts";

/** JSON is written as JSON, as Airflow does, unless an import would then differ by more than its spacing. */
function toEntry({ key, value: text, description, is_secret }: Variable, patterns: SecretPatterns): unknown {
  const parsed = parseIfJson(text);
  const essence = (json: string): string => (/^[[{]/.test(json) ? json.replace(/\s/g, "") : json);
  const isFaithful =
    parsed !== undefined && typeof parsed !== "string" && essence(JSON.stringify(parsed)) === essence(text);
  const value = isFaithful ? parsed : text;
  const isMarked =
    is_secret && !patterns.name.test(key) && sensitiveParts(parsed ?? text, patterns).length === 0;
  const needsWrapper = description !== null || isMarked || (isJsonObject(value) && "value" in value);
  return needsWrapper
    ? { description: description ?? undefined, is_secret: isMarked || undefined, value }
    : value;
}

export async function exportVariables(file: string): Promise<void> {
  const entries = await withSession(async (session) => {
    const variables = await readVariables(session);
    const [sources = {}] = variables.some((variable) => variable.is_secret)
      ? await session.column<object>("select millrace_engine.secret_patterns()")
      : [];
    return variables.map((variable) => [variable.key, toEntry(variable, secretPatterns(sources))]);
  });
  await writeExport(
    file,
    JSON.stringify(Object.fromEntries(entries), null, 4),
    count(entries.length, "variable"),
  );
}

export async function importVariables(file: string, onExisting: string): Promise<void> {
  const skipped: string[] = [];
  const imported = await withSession(async (session) => {
    const kept = new Set(
      onExisting === "skip" ? await session.column("select key from millrace.variables") : [],
    );
    return importEntries(session, file, async (key, entry) => {
      const change = { ...variableOf(key, entry), mustExist: onExisting === "overwrite" ? undefined : false };
      if (kept.has(key)) skipped.push(key);
      else await save(session, saveVariable, change);
      return !kept.has(key);
    });
  });
  say(`Imported ${count(imported, "variable")}`);
  if (skipped.length > 0) remark(`Skipped, since they exist: ${skipped.join(", ")}`);
}
