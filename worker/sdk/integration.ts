// What every integration needs: its vendor's client, and errors that say which connection failed and why.
import { Ending } from "./endings.ts";

/** Says all that is needed, so `connectionError` adds nothing to it. */
class ExplainedError extends Error {}

/** Loads an optional peer dependency, as in `importPeer("ssh2", () => import("ssh2"))`. */
export async function importPeer<Module>(packageName: string, load: () => Promise<Module>): Promise<Module> {
  try {
    return await load();
  } catch (cause) {
    const { code, message } = cause as NodeJS.ErrnoException;
    // A package that is there, but lacks one of its own, speaks for itself.
    if (!code?.endsWith("MODULE_NOT_FOUND") || !new RegExp(`['"]${packageName}['"/]`).test(message))
      throw cause;
    throw new ExplainedError(
      `This needs the package "${packageName}", which is not installed. ` +
        `Run \`npm install ${packageName}\` in the project, on every worker.`,
      { cause },
    );
  }
}

/** A connection's yes-or-no extra, which from a URI is text. Undefined if it is absent or something else. */
export function flagOf(extra: unknown): boolean | undefined {
  const text = String(extra).trim();
  return /^(true|yes|1)$/i.test(text) || (/^(false|no|0)$/i.test(text) ? false : undefined);
}

const NETWORK_CAUSES: Record<string, string> = {
  ECONNREFUSED: "nothing is listening there",
  ECONNRESET: "the other side hung up",
  ENOTFOUND: "the host's name is unknown",
  EAI_AGAIN: "the host's name could not be looked up",
  EHOSTUNREACH: "the host can't be reached",
  ENETUNREACH: "the host can't be reached",
  ETIMEDOUT: "the host didn't answer in time",
};

function describe(error: unknown, depth = 0): string {
  if (!(error instanceof Error)) return String(error);
  const { code, cause } = error as NodeJS.ErrnoException;
  const inner = error instanceof AggregateError ? (error.errors as unknown[]) : cause ? [cause] : [];
  const details = depth < 4 ? inner.map((one) => describe(one, depth + 1)) : [];
  const parts = [error.message, ...details.filter((detail) => !error.message.includes(detail))];
  // A key that was pasted where its path belongs is quoted as a missing file's name.
  const text = (parts.filter(Boolean).join(": ") || error.name).replace(
    /-----BEGIN[^]*/,
    "(a key, not a path)",
  );
  if (typeof code !== "string" || inner.length > 0) return text;
  if (NETWORK_CAUSES[code]) return `${NETWORK_CAUSES[code]} (${text})`;
  return text.includes(code) ? text : `${text} (${code})`;
}

/**
 * `Could not <action> with the connection "<connId>": <cause>`. Only the cause's words are kept, since a client's
 * error object tends to hold the request and its credentials. `skip()`, `fail()` and `defer()` pass through.
 */
export function connectionError(connId: string | undefined, action: string, cause: unknown): Error {
  if (cause instanceof Ending || cause instanceof ExplainedError) return cause;
  const through = connId === undefined ? "" : ` with the connection "${connId}"`;
  return new ExplainedError(`Could not ${action}${through}: ${describe(cause)}`);
}
