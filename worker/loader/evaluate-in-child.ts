import path from "node:path";
import type { Db } from "../../db/client/connect.ts";
import { Evaluator } from "./evaluator.ts";
import { LoadError, locatedMessage } from "./problem.ts";
import { unpackVersion } from "./unpack.ts";

export interface ChildCall {
  db: Db;
  versionKey: number;
  cacheFolder: string;
  projectFolder: string;
  timeoutSeconds: number;
  /** One of Millrace's own, as `new URL("./name.ts", import.meta.url)`. The ending is adjusted when built. */
  module: URL;
  /** Called with the DAG's definition and `argument`. It may be async. */
  exportName: string;
  argument: unknown;
  signal?: AbortSignal;
}

/**
 * Calls a function on a stored DAG's definition in a child process, and returns its result as JSON carries it.
 * Throws a LoadError when the author's code throws, exits or runs out of time.
 */
export async function evaluateInChild(call: ChildCall): Promise<unknown> {
  const { exportName, argument } = call;
  const bundle = await unpackVersion(call.db, call.versionKey, call.cacheFolder);
  const module = call.module.href.replace(/(\.[jt]s)?$/, path.extname(import.meta.url));
  const evaluator = new Evaluator(call.projectFolder);
  try {
    return await evaluator.run(
      { kind: "call", bundle, module, exportName, argument },
      call.timeoutSeconds,
      call.signal,
    );
  } catch (error) {
    if (error instanceof LoadError) error.message = locatedMessage(error.problem);
    throw error;
  } finally {
    await evaluator.close();
  }
}
