#!/usr/bin/env node
// The `millrace` command. This folder is plain JavaScript so that an old Node can find a newer one.
import nodeModule from "node:module";
import { fileURLToPath } from "node:url";
import { isCheckout } from "./layout.js";
import { isSupportedNode } from "./node-version.js";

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
