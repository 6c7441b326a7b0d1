// The npm scripts of a checkout. Each gets a supported Node, the dependencies, and PostgreSQL if it needs it.
import path from "node:path";
import { build, isBuildCurrent } from "./build.js";
import { areDependenciesCurrent, installArguments } from "./dependencies.js";
import { fail } from "./failure.js";
import { findNode } from "./find-node.js";
import { isCheckout, root } from "./layout.js";
import { supervise } from "./supervise.js";

/** @type {Record<string, (args: string[]) => Promise<void>>} */
const SCRIPTS = {
  async start(args) {
    await setUp(node, ["scripts/ensure-postgres.ts", "--unless-configured"]);
    await buildIfStale();
    await buildConsole("--optional");
    await supervise(node, [path.join(root, "scripts/launcher/millrace.js"), "standalone", ...args]);
  },
  test: (args) => runWithPostgres("node_modules/.bin/vitest", ["run", ...args]),
  async "test:console"(args) {
    // Before the tests, whose time limits would otherwise have to cover it.
    await buildConsole();
    await runWithChromium("node_modules/.bin/vitest", [
      "run",
      "--config",
      "vitest.console.config.ts",
      ...args,
    ]);
  },
  "test:integrations": (args) =>
    runWithPostgres("node_modules/.bin/vitest", [
      "run",
      "--config",
      "vitest.integrations.config.ts",
      ...args,
    ]),
  "test:package": (args) => runWithPostgres("scripts/package/main.ts", args),
  screenshots: (args) => runWithChromium("scripts/screenshots/main.ts", args),
  bench: (args) =>
    (args.includes("--console") ? runWithChromium : runWithPostgres)("scripts/bench/main.ts", args),
  chaos: (args) => runWithPostgres("scripts/chaos/main.ts", args),
  types: (args) => runWithPostgres("scripts/generate-types.ts", args),
  async build() {
    await build(compile);
    await buildConsole();
  },
  async prepare() {
    await buildIfStale();
    await buildConsole();
  },
  async typecheck(args) {
    await run("node_modules/.bin/tsc", args);
    await gqlTada("generate-output");
    await run("node_modules/.bin/tsc", ["--project", "web", ...args]);
    await gqlTada("check");
  },
  async lint() {
    await gqlTada("generate-output");
    await run("node_modules/.bin/eslint", ["--max-warnings=0", "."]);
    await run("node_modules/.bin/prettier", ["--check", "."]);
  },
  format: () => run("node_modules/.bin/prettier", ["--write", "--list-different", "."]),
};

const [name = "", ...scriptArgs] = process.argv.slice(2);
// npm also prepares an installed package when a project links to it.
if (name === "prepare" && !isCheckout) process.exit(0);
const script =
  SCRIPTS[name] ?? fail(`Unknown script "${name}". There are: ${Object.keys(SCRIPTS).join(", ")}.`);

const node = await findNode();
const PATH = [path.dirname(node), process.env.PATH].join(path.delimiter);
const options = { cwd: root, env: { ...process.env, PATH } };

if (!areDependenciesCurrent()) await setUp("npm", installArguments());
await script(scriptArgs);

/**
 * Runs a preparatory step. Its output goes to stderr, since people capture the stdout of `npm pack`.
 * @param {string} command
 * @param {string[]} args
 */
function setUp(command, args) {
  return supervise(command, args, { ...options, stdio: [0, 2, 2] });
}

/**
 * @param {string} file
 * @param {string[]} args
 */
function run(file, args) {
  return supervise(node, [file, ...args], options);
}

/**
 * @param {string} file
 * @param {string[]} args
 */
async function runWithPostgres(file, args) {
  await setUp(node, ["scripts/ensure-postgres.ts"]);
  await run(file, args);
}

/**
 * @param {string} file
 * @param {string[]} args
 */
async function runWithChromium(file, args) {
  await setUp(node, ["scripts/ensure-chromium.ts"]);
  await runWithPostgres(file, args);
}

/** @param {string[]} args */
function buildConsole(...args) {
  return setUp(node, ["scripts/console/build.ts", ...args]);
}

/**
 * Makes the console's types from the GraphQL schema, or checks its queries against it.
 * @param {"generate-output" | "check"} command
 */
function gqlTada(command) {
  return run("node_modules/.bin/gql.tada", [command, "--tsconfig", "web/tsconfig.json"]);
}

function compile() {
  process.stderr.write("Building Millrace\n");
  return setUp(node, ["node_modules/.bin/tsc", "--project", "tsconfig.build.json"]);
}

async function buildIfStale() {
  if (!isBuildCurrent()) await build(compile);
}
