// Reads the names and values of a .json, .yaml or .env file. No message quotes a value, since it may be a secret.
import path from "node:path";
import { isScalar, LineCounter, parseDocument, visit } from "yaml";
import { isJsonObject, parseExactly } from "../exact-json.ts";
import { SecretsError } from "./error.ts";

export type Entry = [name: string, value: unknown];
export type FileFormat = "json" | "yaml" | "env";

const FORMATS: Partial<Record<string, FileFormat>> = { json: "json", yaml: "yaml", yml: "yaml", env: "env" };

/** Reading YAML takes far more time and memory than the others do. */
const MOST_MIB: Record<FileFormat, number> = { json: 64, env: 64, yaml: 4 };

export function formatOf(file: string): FileFormat | undefined {
  return FORMATS[path.basename(file).split(".").at(-1)?.toLowerCase() ?? ""];
}

function parseJson(text: string): unknown {
  try {
    // No JSON text spans lines, so a line that starts like a comment is one.
    return parseExactly(text.replace(/(?<=^|\n)[ \t]*(#|\/\/)[^\n]*/g, ""));
  } catch (error) {
    const line = /\(line (\d+)/.exec((error as Error).message)?.[1];
    // eslint-disable-next-line preserve-caught-error -- a syntax error quotes the text around it
    throw new Error(`it is not valid JSON${line ? ` at line ${line}` : ""}`);
  }
}

function parseYaml(text: string): unknown {
  const lineCounter = new LineCounter();
  const document = parseDocument(text, { lineCounter, merge: true, prettyErrors: false, uniqueKeys: false });
  const [fault] = [...document.errors, ...document.warnings];
  if (fault) {
    const kind = fault.code.toLowerCase().replaceAll("_", " ");
    throw new Error(`it is not valid YAML at line ${lineCounter.linePos(fault.pos[0]).line} (${kind})`);
  }
  visit(document, {
    // The library's own check compares every key with every other.
    Map(_key, node) {
      const seen = new Set<unknown>();
      for (const key of node.items.map((pair) => pair.key).filter(isScalar)) {
        const { line } = lineCounter.linePos(key.range?.[0] ?? 0);
        if (seen.has(key.value)) throw new Error(`it is not valid YAML at line ${line} (duplicate key)`);
        seen.add(key.value);
      }
    },
    // A password such as 007 or 1e3 is what was typed, not the number.
    Scalar(_key, node) {
      if (typeof node.value === "number" && String(node.value) !== node.source) node.value = node.source;
    },
    Alias(_key, node) {
      if (node.resolve(document)) return;
      throw new Error(
        `the value at line ${lineCounter.linePos(node.range?.[0] ?? 0).line} starts with *, so it needs quotes`,
      );
    },
  });
  return document.toJS() ?? {};
}

/** As in Airflow, a value runs to the end of its line, # and all. Node's own parser would skip a bad line unseen. */
function parseEnv(text: string): unknown {
  const entries = new Map<string, string>();
  for (const [index, line] of text
    .split("\n")
    .map((whole) => whole.trim())
    .entries()) {
    if (line === "" || line.startsWith("#")) continue;
    const [, name, value = ""] = /^(?:export\s+)?([^=\s][^=]*)=(.*)$/s.exec(line) ?? [];
    if (name === undefined) throw new Error(`line ${index + 1} is not NAME=value`);
    if (entries.has(name.trim())) throw new Error(`line ${index + 1} sets '${name.trim()}' again`);
    entries.set(name.trim(), value.trim().replace(/^(["'])(.*)\1(\s+#.*)?$/s, "$2"));
  }
  return Object.fromEntries(entries);
}

export function parseEntries(file: string, bytes: Uint8Array): Entry[] {
  try {
    const format = formatOf(file);
    if (!format) throw new Error("its name must end in .json, .yaml, .yml or .env");
    if (bytes.length > MOST_MIB[format] * 2 ** 20)
      throw new Error(
        `it is over the limit of ${MOST_MIB[format]} MiB for a .${format} file. Import it in parts`,
      );
    const text = new TextDecoder("utf8", { fatal: true }).decode(bytes).replace(/\r\n?/g, "\n");
    if (text.includes("\0")) throw new Error("it seems to be saved as UTF-16. Save it as UTF-8");
    const content = { json: parseJson, yaml: parseYaml, env: parseEnv }[format](text);
    if (!isJsonObject(content)) throw new Error("it must hold names with their values");
    return Object.entries(content);
  } catch (cause) {
    throw new SecretsError("input", `Nothing was imported from ${file}: ${(cause as Error).message}`);
  }
}

/** Call it in a transaction. A failure names its entry. Returns how many `store` said that it took. */
export async function storeEntries(
  file: string,
  entries: Entry[],
  store: (...entry: Entry) => Promise<boolean>,
): Promise<number> {
  let stored = 0;
  for (const [name, value] of entries) {
    try {
      if (await store(name, value)) stored++;
    } catch (error) {
      // It stays the same error, so that it keeps its SQLSTATE and its hint.
      if (error instanceof Error)
        error.message = `Nothing was imported, because of the entry '${name}' in ${file}: ${error.message}`;
      throw error;
    }
  }
  return stored;
}
