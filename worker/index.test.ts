import { spawnSync } from "node:child_process";
import { createRequire } from "node:module";
import path from "node:path";
import { expect, test } from "vitest";

test("the types accept sound DAGs and refuse unsound ones", () => {
  const tsc = createRequire(import.meta.url).resolve("typescript/bin/tsc");
  const project = path.join(import.meta.dirname, "sdk/fixtures");
  const { stdout, status } = spawnSync(process.execPath, [tsc, "-p", project], { encoding: "utf8" });
  expect({ stdout, status }).toEqual({ stdout: "", status: 0 });
});

test("a runner's imports load no package but luxon, and neither the compiler nor the template engine", () => {
  const script = `
    import { registerHooks } from "node:module";
    registerHooks({ load: (url, context, next) => (console.log(url), next(url, context)) });
    await import("./index.ts");
    await import("./sdk/execute/index.ts");`;
  const options = { cwd: import.meta.dirname, encoding: "utf8" } as const;
  const { stdout } = spawnSync(process.execPath, ["--input-type=module", "-e", script], options);
  expect([...new Set(stdout.match(/(?<=node_modules\/)[^/]+/g))]).toEqual(["luxon"]);
  expect(stdout).toContain("sdk/execute/index.ts");
  expect(stdout).not.toMatch(/sdk\/(compile|templates)\//);
});
