// Runs users' code, so only child processes import this.
import { statSync } from "node:fs";
import path from "node:path";
import { pathToFileURL } from "node:url";
import { isJsonObject, parseIfJson } from "../../db/client/exact-json.ts";
import { isPackageImport, lendPackages } from "../loader/packages.ts";
import type { SecretsBackend } from "../sdk/secrets.ts";

/** Adds to a question what the project's backend has for it. The worker does the rest, since it does the masking. */
export type Consult = (name: "variable" | "connection", question: object) => Promise<object>;

function readOptions(): unknown {
  const text = process.env.MILLRACE_SECRETS_BACKEND_OPTIONS?.trim() || "{}";
  if (isJsonObject(parseIfJson(text))) return JSON.parse(text);
  throw new Error("MILLRACE_SECRETS_BACKEND_OPTIONS must be a JSON object");
}

async function load(setting: string, projectFolder: string): Promise<SecretsBackend> {
  const [specifier = "", exportName = "default"] = setting.split("#");
  const file = path.resolve(projectFolder, specifier);
  lendPackages(projectFolder, import.meta.dirname);
  const isFile = statSync(file, { throwIfNoEntry: false })?.isFile() ?? !isPackageImport(specifier);
  const create = ((await import(isFile ? pathToFileURL(file).href : specifier)) as Record<string, unknown>)[
    exportName
  ];
  if (typeof create !== "function") throw new Error(`its export "${exportName}" is not a function`);
  const backend = await (create as (options: unknown) => Promise<SecretsBackend | undefined>)(readOptions());
  if (backend?.variable ?? backend?.connection) return backend;
  throw new Error("it has neither variable() nor connection()");
}

export function consultingBackend(setting: string, projectFolder: string): Consult {
  let loading: Promise<SecretsBackend> | undefined;

  return async (name, question) => {
    const { key } = question as { key: string };
    try {
      const backend = await (loading ??= load(setting, projectFolder));
      const found: unknown = await backend[name]?.(key);
      return found == null
        ? question
        : { key, found: typeof found === "string" ? found : JSON.stringify(found) };
    } catch (cause) {
      loading = undefined;
      // Going on to the database could give a task a stale or a wrong credential.
      const reason = cause instanceof Error ? cause.message : String(cause);
      throw new Error(`The secrets backend ${setting} failed on the ${name} "${key}": ${reason}`, { cause });
    }
  };
}
