#!/usr/bin/env node
// The `millrace` command. This folder is plain JavaScript so that an old Node can find a newer one.
import { existsSync } from "node:fs";
import nodeModule from "node:module";
import { fileURLToPath } from "node:url";
import { fail } from "./failure.js";
import { isCheckout, root } from "./layout.js";
import { isSupportedNode } from "./node-version.js";

if (isCheckout && !existsSync(`${root}node_modules`)) fail(`Run \`npm run build\` in ${root} first.`);

const startedByNpm = /^"?millrace\b/.test(process.env.npm_lifecycle_script ?? "");

// npm repeats Ctrl-C to its child, and a second one means "don't wait for running tasks".
if (!isSupportedNode(process.version) || startedByNpm) {
  const [{ findNode }, { supervise }] = await Promise.all([
    import("./find-node.js"),
    import("./supervise.js"),
  ]);
  await supervise(await findNode(), [fileURLToPath(import.meta.url), ...process.argv.slice(2)], {
    env: { ...process.env, npm_lifecycle_script: undefined },
  });
} else {
  nodeModule.enableCompileCache();
  const fromSources = isCheckout && !(await import("./build.js")).isBuildCurrent();
  const entry = fromSources ? "../../worker/cli/main.ts" : "../../dist/worker/cli/main.js";
  await import(entry);
}
