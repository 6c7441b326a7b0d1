import { readFile } from "node:fs/promises";

/** As libpq and the MySQL client have them, without their fallback from a checked certificate to none. */
export type TlsMode = "off" | "if-offered" | "unverified" | "verify-ca" | "verify-full";

export interface TlsFiles {
  ca?: string;
  cert?: string;
  key?: string;
}

function isLocal(host: string): boolean {
  return /^(localhost$|127(\.\d+){3}$|::1$|\/)/.test(host);
}

export function tlsMode(
  host: string,
  files: TlsFiles,
  [setting, given]: [string, unknown],
  modes: Record<string, TlsMode>,
): TlsMode {
  if (given == null) return isLocal(host) && !files.ca && !files.cert ? "off" : "verify-full";
  const mode = Object.entries(modes).find(
    ([name]) => typeof given === "string" && name.toLowerCase() === given.toLowerCase(),
  )?.[1];
  if (!mode) throw new Error(`its ${setting} must be one of ${Object.keys(modes).join(", ")}.`);
  return mode === "unverified" && files.ca ? "verify-ca" : mode;
}

export async function readTlsFiles(paths: Record<keyof TlsFiles, unknown>): Promise<TlsFiles> {
  const files: TlsFiles = {};
  for (const name of ["ca", "cert", "key"] as const) {
    const path = paths[name];
    if (typeof path === "string" && path !== "" && path !== "system")
      files[name] = await readFile(path, "utf8");
  }
  return files;
}
