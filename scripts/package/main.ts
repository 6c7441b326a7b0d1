// `npm run test:package [-- TARBALL]`: installs the package in an empty project, and uses it as the manual says.
import assert from "node:assert/strict";
import { mkdtempSync, realpathSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { faultsInContents } from "./contents.ts";
import { install, pack } from "./project.ts";
import { checkExports, checkStandalone, writePipeline } from "./running.ts";
import { faultsInTypes } from "./types.ts";

const folder = realpathSync(mkdtempSync(path.join(tmpdir(), "millrace-package-")));
const project = path.join(folder, "my flows");
for (const signal of ["SIGINT", "SIGTERM"]) process.on(signal, () => process.exit(1));

async function step(claim: string, check: () => Promise<void> | void): Promise<boolean> {
  const start = performance.now();
  try {
    await check();
    console.log(`ok      ${claim} (${((performance.now() - start) / 1000).toFixed(0)} s)`);
    return true;
  } catch (error) {
    console.log(`FAILED  ${claim}\n${(error as Error).message.replace(/^/gm, "        ")}`);
    process.exitCode = 1;
    return false;
  }
}

function expectNone(faults: string[]): void {
  assert.ok(faults.length === 0, faults.join("\n"));
}

const isInstalled = await step("It installs", async () => {
  const given = process.argv[2];
  await install(project, given ? path.resolve(process.env.INIT_CWD ?? "", given) : await pack(folder));
  writePipeline(project);
});
if (isInstalled) {
  await step("It holds what it needs, and no tests", () =>
    expectNone(faultsInContents(path.join(project, "node_modules/millrace"))),
  );
  await step("Its types check, and refuse wrong arguments", () => expectNone(faultsInTypes(project)));
  await step("It runs a DAG, and serves the console, GraphQL and REST", () => checkStandalone(project));
  await step("Every export loads, and millrace/testing runs a DAG", () => checkExports(project));
}

if (process.exitCode) console.log(`The project is kept in ${project}`);
else rmSync(folder, { recursive: true });
