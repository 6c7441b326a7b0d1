import { spawn } from "node:child_process";
import { once } from "node:events";
import { constants } from "node:os";
import { unescape } from "node:querystring";
import { findPsql } from "../../../db/client/cluster/index.ts";
import { onStopSignal } from "../terminal/signals.ts";

/** Every user of the machine can read a command line, so the password goes into the environment. */
export function separatePassword(url: string): { address: string; password?: string } {
  const [, scheme = "", user, beforeHost, place = "", query = ""] =
    /^(\w+:\/\/)(?:([^:/?]*)(?::([^/?]*))?@)?([^?]*)\??(.*)$/s.exec(url) ?? [];
  const parameters = query.split("&").filter(Boolean);
  const others = parameters.filter((parameter) => !parameter.startsWith("password="));
  return {
    address: `${scheme}${user ? `${user.replaceAll("@", "%40")}@` : ""}${place}${others.length > 0 ? "?" : ""}${others.join("&")}`,
    password: new URLSearchParams(query).get("password") ?? (beforeHost ? unescape(beforeHost) : undefined),
  };
}

/** Runs psql on this terminal, and returns its exit code. */
export async function runPsql(url: string, args: string[]): Promise<number> {
  const { address, password = process.env.PGPASSWORD } = separatePassword(url);
  const psql = spawn(await findPsql(), [`--dbname=${address}`, ...args], {
    stdio: "inherit",
    env: { ...process.env, PGPASSWORD: password },
  });
  // Ctrl-C reaches psql by itself, and there it only cancels the query.
  onStopSignal((signal) => signal === "SIGINT" || psql.kill(signal));
  const [code, signal] = (await once(psql, "exit")) as [number | null, NodeJS.Signals];
  return code ?? 128 + constants.signals[signal];
}
