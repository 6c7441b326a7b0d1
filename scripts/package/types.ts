import path from "node:path";
import ts from "typescript";
import { readManifest } from "./contents.ts";
import { write } from "./project.ts";

/** For each export, a call that must be refused. It would pass if the types had decayed to `any`. */
const WRONG_CALLS: Record<string, string[]> = {
  ".": [
    'task("count", (text: string) => text.length)(42)',
    'task("shout", (text: string) => text)(api.task("count", () => 1)())',
    'bash("report", { command: "true", retryDelay: 5 })',
    "context().logicalDate.toIso()",
  ],
  "./testing": ['loadDags().then((dags) => dags.run("orders", { realTime: "yes" }))'],
  "./aws": ['s3KeySensor("wait", { bucketKey: 1 })'],
  "./azure": ['wasbBlobSensor("wait", { containerName: "a", blobName: 1 })'],
  "./docker": ['docker("run", { image: 1 })'],
  "./gcp": ['gcsObjectExistenceSensor("wait", { bucket: "a", object: 1 })'],
  "./http": ["httpHook({ httpConnId: 1 })"],
  "./kubernetes": ['kubernetesPod("run", { image: 1 })'],
  "./mail": ['email("tell", { to: 1, subject: "a" })'],
  "./mysql": ["mysqlHook({ connId: 1 })"],
  "./postgres": ["postgresHook({ connId: 1 })"],
  "./python": ['python("run", { file: 1 })'],
  "./slack": ['slackPost("tell", { channel: 1 })'],
  "./sql": ['sqlExecuteQuery("run", { connId: "a", sql: 1 })'],
  "./ssh": ["withSsh({ sshConnId: 1 }, async () => 1)"],
};

/** Naming the function on a line of its own keeps a misspelt one from passing for the expected error. */
function wrongUseOf(subpath: string): string {
  const calls = WRONG_CALLS[subpath];
  if (!calls) throw new Error(`Add a call for ${subpath} to WRONG_CALLS.`);
  return [
    `import * as api from "${path.join("millrace", subpath)}";`,
    ...calls.map((call) => `void api.${/^\w+/.exec(call)?.[0]};\n// @ts-expect-error\nvoid api.${call};`),
  ].join("\n");
}

/**
 * Checks the project's files, and the package's declarations too, under the tsconfig that `init` wrote and under
 * Node's own resolution. No integration's client is installed.
 */
export function faultsInTypes(project: string): string[] {
  const installed = path.join(project, "node_modules/millrace");
  const { exports, dependencies } = readManifest(installed);
  const uses = Object.keys(exports)
    .filter((subpath) => subpath !== "./package.json")
    .map((subpath) =>
      write(project, `uses/${path.basename(path.join("millrace", subpath))}.mts`, wrongUseOf(subpath)),
    );
  const config: unknown = ts.readConfigFile(path.join(project, "tsconfig.json"), (file) =>
    ts.sys.readFile(file),
  ).config;
  const { options, fileNames } = ts.parseJsonConfigFileContent(config, ts.sys, project);

  // Dependencies bring @types/pg and others along, but not every package manager lets Millrace see those.
  const host = ts.createCompilerHost(options);
  host.getCurrentDirectory = () => project;
  host.fileExists = (file) => {
    const typesPackage = /node_modules\/(@types\/[^/]+)/.exec(file)?.[1];
    return (!typesPackage || typesPackage in dependencies) && ts.sys.fileExists(file);
  };

  function faultsUnder(module: ts.ModuleKind | undefined, rootNames: string[]): string[] {
    const program = ts.createProgram(rootNames, { ...options, module, skipLibCheck: false }, host);
    const ours = program
      .getSourceFiles()
      .filter(({ fileName }) => rootNames.includes(fileName) || fileName.startsWith(`${installed}/dist/`));
    return [
      ...program.getOptionsDiagnostics(),
      ...program.getGlobalDiagnostics(),
      ...ours.flatMap((file) => [
        ...program.getSyntacticDiagnostics(file),
        ...program.getSemanticDiagnostics(file),
      ]),
    ].map((diagnostic) => ts.formatDiagnostic(diagnostic, host).trim());
  }

  return [
    ...new Set([
      ...faultsUnder(options.module, [...fileNames, ...uses]),
      ...faultsUnder(ts.ModuleKind.NodeNext, uses),
    ]),
  ];
}
