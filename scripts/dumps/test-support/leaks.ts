import type { Views } from "../views.ts";

/** Every secret that populate.ts stores starts so. */
const SECRET = /test-only[\w-]*/g;
/** Any absolute path, but for those under the two stand-ins that main.ts writes. */
const PATH = /(?<![\w.~/*}-])\/(?!(?:project|millrace)\/)[\w.-]+\/[\w.-]+/g;

/** The secrets and the paths in a dump's text, in its bytea values and in its views. */
export function leaksIn({ sql, views }: { sql: string; views: Views }): string[] {
  const text = `${sql}\n${JSON.stringify(views)}`;
  const decoded = [...text.matchAll(/\\x([0-9a-f]+)/g)].map(([, hex = ""]) =>
    Buffer.from(hex, "hex").toString(),
  );
  // A path may come right after a scheme, or after an escaped line break.
  const plain = [text, ...decoded].join("\n").replace(/file:\/\/|\\[nrt]/g, " ");
  return [SECRET, PATH].flatMap((pattern) => plain.match(pattern) ?? []);
}
