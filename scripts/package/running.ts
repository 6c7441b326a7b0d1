import assert from "node:assert/strict";
import { existsSync, readFileSync } from "node:fs";
import path from "node:path";
import { waitUntil } from "../chaos/waiting.ts";
import { readManifest } from "./contents.ts";
import { millrace, run, write } from "./project.ts";

const PIPELINE = `
import { bash, dag, task } from "millrace";
import { wordsIn } from "../lib/words.ts";

dag("word_counts", { params: { lines: ["one"] } }, ({ context }) => {
  const lines = task("lines", () => context().params.lines);
  const count = task("count", (line: string) => wordsIn(line));
  const total = task("total", (counts: number[]) => counts.reduce((a, b) => a + b, 0));
  bash("report", { command: 'echo "$TOTAL words on {{ ds }}"', env: { TOTAL: total(count.map(lines())) } });
});
`;

const USERS_TEST = `
import { loadDags } from "millrace/testing";

const dags = await loadDags();
const { state, results } = await dags.run("word_counts", { conf: { lines: ["a b c"] } });
await dags.close();
console.log(state, results.total);
`;

export function writePipeline(project: string): void {
  write(project, "lib/words.ts", 'export const wordsIn = (line: string) => line.split(" ").length;\n');
  write(project, "dags/word_counts.ts", PIPELINE);
}

async function fetchOk(url: string, init?: RequestInit): Promise<Response> {
  const response = await fetch(url, { ...init, signal: AbortSignal.timeout(60_000) });
  if (!response.ok) assert.fail(`${url} answered ${response.status}: ${await response.text()}`);
  return response;
}

/** The page, and each script and style sheet that it names. */
async function checkPage(url: string): Promise<void> {
  const html = await (await fetchOk(url, { headers: { Accept: "text/html" } })).text();
  const files = [...html.matchAll(/(?:src|href)="(\/[^"]+\.(?:js|css))"/g)].map(([, file = ""]) => file);
  assert.ok(files.length > 0, `${url} names no script`);
  for (const file of new Set(files)) {
    const response = await fetchOk(new URL(file, url).href);
    assert.match(response.headers.get("content-type") ?? "", /javascript|css/, `${file} is missing`);
    await response.arrayBuffer();
  }
}

async function checkRun(project: string): Promise<void> {
  const conf = JSON.stringify({ lines: ["one fish", "two red fish"] });
  await millrace(
    project,
    "dags",
    "trigger",
    "word_counts",
    "-r",
    "first",
    "-l",
    "2026-01-31",
    "-c",
    conf,
    "--wait",
  );
  assert.match(await millrace(project, "tasks", "logs", "word_counts", "report"), /^5 words on 2026-01-31$/m);
  const hello = "select state from millrace.dag_runs where dag_id = 'hello'";
  await waitUntil(
    "the example DAG has succeeded",
    async () => (await millrace(project, "db", "shell", "-Atc", hello)) === "success\n",
  );
}

async function checkWeb(origin: string, password: string): Promise<void> {
  async function ask(route: string, token: string, body?: object): Promise<Record<string, unknown>> {
    const response = await fetchOk(origin + route, {
      method: body ? "POST" : "GET",
      headers: { "Content-Type": "application/json", ...(token && { Authorization: `Bearer ${token}` }) },
      body: JSON.stringify(body),
    });
    return (await response.json()) as Record<string, unknown>;
  }

  for (const page of ["/", "/dags/word_counts", "/graphql", "/docs"]) await checkPage(origin + page);
  const token = String((await ask("/auth/token", "", { username: "admin", password })).access_token);
  assert.equal((await ask("/api/v2/dags/word_counts/dagRuns/first", token)).state, "success");
  const query = '{ dag(dagId: "word_counts") { runs { nodes { runId state } } } }';
  assert.deepEqual(await ask("/graphql", token, { query }), {
    data: { dag: { runs: { nodes: [{ runId: "first", state: "success" }] } } },
  });
}

/** The command runs a DAG file that the package ships as source. */
async function checkConnectionTest(project: string, origin: string): Promise<void> {
  const address = `${origin}/api/v2/version`;
  await millrace(project, "connections", "add", "own", "--conn-type", "http", "--conn-host", address);
  assert.equal(await millrace(project, "connections", "test", "own"), "Connection success!\n");
}

/** `standalone` starts, runs the user's DAG, shows the run through each door, and stops. */
export async function checkStandalone(project: string): Promise<void> {
  const banner = await millrace(project, "standalone", "-D", "--port", "0");
  const pidFile = path.join(project, ".millrace/standalone.pid");
  const pid = Number(readFileSync(pidFile, "utf8"));
  // It is in the background, out of Ctrl-C's reach.
  const stop = (): void => void process.kill(pid, "SIGTERM");
  process.once("exit", stop);
  try {
    assert.match(banner, /DAGs +2 in /);
    await checkRun(project);
    const origin = /Web +(\S+)/.exec(banner)?.[1] ?? "";
    await checkWeb(origin, /with the password (\S+)/.exec(banner)?.[1] ?? "");
    await checkConnectionTest(project, origin);
  } finally {
    process.off("exit", stop);
    stop();
    await waitUntil("standalone has stopped", () => !existsSync(pidFile));
  }
}

/** Every export loads with no integration's client installed, and `millrace/testing` runs a DAG. */
export async function checkExports(project: string): Promise<void> {
  const imports = Object.keys(readManifest(path.join(project, "node_modules/millrace")).exports)
    .filter((subpath) => subpath !== "./package.json")
    .map((subpath) => `import "${path.join("millrace", subpath)}";`);
  const script = write(project, "try.mjs", imports.join("\n") + USERS_TEST);
  assert.equal(await run(project, process.execPath, script), "success 3\n");
}
