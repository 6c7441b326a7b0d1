import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { findPackageJSON } from "node:module";
import path from "node:path";
import type { Command } from "commander";

const TSCONFIG = {
  compilerOptions: {
    target: "es2024",
    // DAG files are bundled when they load, so imports resolve as they do for a bundler.
    module: "preserve",
    allowImportingTsExtensions: true,
    types: ["node"],
    strict: true,
    skipLibCheck: true,
    noEmit: true,
  },
  include: ["dags"],
};

export function registerInit(program: Command): void {
  program
    .command("init")
    .description("Create a project with an example DAG, keeping any file that exists")
    .argument("[folder]", "where to create it", ".")
    .action((folder: string, _options: unknown, command: Command) => {
      try {
        console.log(initProject(path.resolve(folder)).join("\n"));
      } catch (error) {
        command.error(`Can't create a project in ${path.resolve(folder)}: ${(error as Error).message}`);
      }
    });
}

/** Writes the files that are missing, and returns the lines to show. */
function initProject(folder: string): string[] {
  // From the package's own manifest, since the build puts this file at another depth.
  const installation = path.dirname(findPackageJSON(import.meta.url) ?? "");
  const files = {
    "package.json": toJson(manifest(folder, installation)),
    "tsconfig.json": toJson(TSCONFIG),
    ".gitignore": "node_modules/\n.millrace/\n.env\nmillrace.dump\nmillrace.part\n",
    "dags/hello.ts": readFileSync(new URL("scaffold/hello.ts", import.meta.url), "utf8"),
  };
  const hadManifest = existsSync(path.join(folder, "package.json"));
  const report = Object.entries(files).map(
    ([name, text]) => `${writeIfAbsent(path.join(folder, name), text) ? "created" : "kept   "} ${name}`,
  );

  const steps = [];
  if (folder !== process.cwd()) steps.push(`cd ${shellWord(path.relative(process.cwd(), folder))}`);
  if (!existsSync(path.join(folder, "node_modules", "millrace"))) {
    steps.push(hadManifest ? `npm install ${shellWord(installation)}` : "npm install");
  }
  steps.push("npx millrace standalone");
  return [...report, "", "Next:", ...steps.map((step) => `  ${step}`)];
}

function manifest(folder: string, installation: string): object {
  return {
    name:
      path
        .basename(folder)
        .toLowerCase()
        .match(/[a-z0-9]+/g)
        ?.join("-") ?? "workflows",
    private: true,
    type: "module",
    scripts: { start: "millrace standalone" },
    // The copy that is running, which needn't have come from a registry.
    dependencies: { millrace: `file:${installation}` },
    devDependencies: { "@types/node": "^22" },
  };
}

function writeIfAbsent(file: string, text: string): boolean {
  mkdirSync(path.dirname(file), { recursive: true });
  try {
    writeFileSync(file, text, { flag: "wx" });
    return true;
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === "EEXIST") return false;
    throw error;
  }
}

function toJson(value: object): string {
  return `${JSON.stringify(value, null, 2)}\n`;
}

function shellWord(text: string): string {
  return /^[\w./@-]+$/.test(text) ? text : `'${text.replaceAll("'", `'\\''`)}'`;
}
