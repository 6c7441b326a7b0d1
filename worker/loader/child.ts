// The process in which the scheduler runs users' code: one request at a time, for many files over its life.
import { connectToParent } from "../processes/channel.ts";
import { compileDag } from "../sdk/compile/index.ts";
import type { DagGraph } from "../sdk/graph.ts";
import type { DagDefinition } from "../sdk/registry.ts";
import { authorFrames, describeThrown } from "./author-frames.ts";
import { evaluateBundle, evaluateVersion } from "./evaluate.ts";
import type { UnpackedBundle, UnpackedVersion } from "./layout.ts";
import type { Problem } from "./problem.ts";

export interface InspectedDag {
  graph: DagGraph;
  /** The file whose top level led to the `dag()` call. */
  origin?: string;
}

export type Request =
  | { kind: "inspect"; bundle: UnpackedBundle }
  | { kind: "call"; bundle: UnpackedVersion; module: string; exportName: string; argument: unknown };

export type Reply = ({ result: unknown } | { problem: Problem }) & { isSpent: boolean };

const LARGEST_MEMORY_BYTES = 400 * 1024 * 1024;
const projectFolder = process.cwd();
const environment = { ...process.env };
let lastEvaluatedAt = 0;

async function inspect(bundle: UnpackedBundle): Promise<InspectedDag[]> {
  // Two loads within one millisecond would agree about `new Date()`.
  while (Date.now() === lastEvaluatedAt) await new Promise((resolve) => setImmediate(resolve));
  const definitions = await evaluateBundle(bundle, projectFolder);
  lastEvaluatedAt = Date.now();
  return definitions.map((definition) => ({
    graph: compileDag(definition),
    origin: authorFrames(definition.site.stack ?? "", bundle).at(-1)?.source,
  }));
}

async function callExport({
  bundle,
  module,
  exportName,
  argument,
}: Request & { kind: "call" }): Promise<unknown> {
  const definition = (await evaluateVersion(bundle, projectFolder)).find(
    ({ dagId }) => dagId === bundle.dagId,
  );
  if (!definition) throw new Error(`The stored code no longer defines the DAG "${bundle.dagId}".`);
  const exported = (await import(module)) as Record<
    string,
    (dag: DagDefinition, argument: unknown) => unknown
  >;
  const called = exported[exportName];
  if (!called) throw new Error(`${module} has no export "${exportName}".`);
  process.chdir(bundle.folder);
  return called(definition, argument);
}

function restoreProcess(): void {
  process.chdir(projectFolder);
  for (const name of Object.keys(process.env)) {
    if (!(name in environment)) delete process.env[name];
  }
  for (const [name, value] of Object.entries(environment)) {
    if (process.env[name] !== value) process.env[name] = value;
  }
}

/** Timers, sockets and processes that a file left running would go off during another file's turn. */
function countRunning(): number {
  return process
    .getActiveResourcesInfo()
    .filter((kind) => /^(Timeout|ProcessWrap|TCP|UDP|FSEvent)/.test(kind)).length;
}

async function answer(request: Request): Promise<Reply> {
  let outcome: { result: unknown } | { problem: Problem };
  // Node remembers a failed import, so a package that is installed later needs another process.
  let lacksPackage = false;
  try {
    outcome = { result: await (request.kind === "inspect" ? inspect(request.bundle) : callExport(request)) };
  } catch (thrown) {
    outcome = { problem: describeThrown(thrown, request.bundle) };
    lacksPackage =
      thrown instanceof Error && "code" in thrown && String(thrown.code).endsWith("MODULE_NOT_FOUND");
  }
  restoreProcess();
  const isSpent = lacksPackage || countRunning() > 0 || process.memoryUsage.rss() > LARGEST_MEMORY_BYTES;
  return { ...outcome, isSpent };
}

Error.stackTraceLimit = 50;

const send = connectToParent((request) => {
  // The pause lets a rejection that nobody handles end the process during its own file's turn.
  void answer(request as Request).then((reply) => setImmediate(() => send(reply)));
});
send("ready");
