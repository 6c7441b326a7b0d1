import { spawn } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import { expect } from "vitest";
import { eventually } from "../../../db/test-support/database.ts";

export const bin = join(import.meta.dirname, "../../../scripts/launcher/millrace.js");

/** Words split at spaces, with `'...'` keeping one together. */
function words(line: string | string[]) {
  return Array.isArray(line) ? line : [...line.matchAll(/'([^']*)'|\S+/g)].map((word) => word[1] ?? word[0]);
}

/** The real `millrace` command, run in a project folder. Without a URL it uses that project's local cluster. */
export function millraceIn(project: { projectFolder: string; url?: string }) {
  function start(line: string | string[], { input = "", env = {} } = {}) {
    const inherited = Object.entries(process.env).filter(
      ([name]) => !/^(npm_|MILLRACE_(?!POSTGRES_BIN))/.test(name),
    );
    // A group of its own, as a shell gives it, so that a test can press Ctrl-C.
    const child = spawn(process.execPath, [bin, ...words(line)], {
      cwd: project.projectFolder,
      env: { ...Object.fromEntries(inherited), MILLRACE_DATABASE_URL: project.url, ...env },
      detached: true,
    });
    const output = { stdout: "", stderr: "" };
    for (const name of ["stdout", "stderr"])
      child[name].setEncoding("utf8").on("data", (text) => (output[name] += text));
    child.stdin.on("error", () => undefined).end(input);
    return {
      child,
      ended: once(child, "close").then(([code]) => ({ code, ...output })),
      prints: (text: string) => eventually(() => expect(output.stdout + output.stderr).toContain(text)),
      pressCtrlC: () => process.kill(-child.pid, "SIGINT"),
    };
  }

  const run = (line: string | string[], options?: object) => start(line, options).ended;

  async function ok(line: string | string[], options?: object) {
    const { code, stdout, stderr } = await run(line, options);
    expect(code, stderr).toBe(0);
    return stdout;
  }

  /** What it says on stderr, which must hold no stack trace. */
  async function fails(line: string | string[], expectedCode = 1, options?: object) {
    const { code, stderr } = await run(line, options);
    expect(code, stderr).toBe(expectedCode);
    expect(stderr).not.toMatch(/^\s+at /m);
    return stderr;
  }

  return { start, run, ok, fails, json: async (line: string) => JSON.parse(await ok(`${line} -o json`)) };
}
