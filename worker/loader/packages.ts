// Decides where a bundle's package imports lead: `millrace` to this installation, the rest to the project.
import { existsSync } from "node:fs";
import { createRequire, isBuiltin, registerHooks, type ResolveHookSync } from "node:module";
import path from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";

/** Unpacked bundles lie outside any project. This says, by folder, which project each borrows from. */
const projects = new Map<string, string>();

const INTEGRATIONS = new URL("../operators/", import.meta.url).href;

function ownModule(name: string): URL {
  return new URL(`../${name}${path.extname(import.meta.url)}`, import.meta.url);
}

function resolveOwn(specifier: string): URL | undefined {
  if (specifier === "millrace") return ownModule("index");
  if (specifier === "millrace:runtime") return ownModule("loader/runtime");
  if (specifier === "millrace/testing") return ownModule("testing/index");
  const integration = /^millrace\/([\w-]+)$/.exec(specifier)?.[1];
  if (integration === undefined) return undefined;
  const url = ownModule(`operators/${integration}/index`);
  if (existsSync(url)) return url;
  throw new Error(`This version of Millrace has no module "${specifier}". Check the spelling, or upgrade.`);
}

export function isPackageImport(specifier: string): boolean {
  return !/^[./#]/.test(specifier) && !URL.canParse(specifier) && !isBuiltin(specifier);
}

export function packageNameOf(specifier: string): string {
  return specifier.split("/", specifier.startsWith("@") ? 2 : 1).join("/");
}

function projectOf(file: string): string | undefined {
  const folder = path.dirname(file);
  return folder === file ? undefined : (projects.get(folder) ?? projectOf(folder));
}

function namingMissing<T>(specifier: string, projectFolder: string, resolve: () => T): T {
  try {
    return resolve();
  } catch (cause) {
    const { code = "" } = cause as NodeJS.ErrnoException;
    if (!code.endsWith("MODULE_NOT_FOUND")) throw cause;
    const message =
      `Cannot find the package "${specifier}" in the project ${projectFolder}. ` +
      `Run \`npm install ${packageNameOf(specifier)}\` there, for the scheduler and every worker.`;
    throw Object.assign(new Error(message), { code, specifier });
  }
}

/** `require.resolve` for a module that would lie at `file`. */
export function resolveRequire(specifier: string, file: string, projectFolder: string): string {
  const own = resolveOwn(specifier);
  if (own) return fileURLToPath(own);
  if (!isPackageImport(specifier)) return createRequire(file).resolve(specifier);
  return namingMissing(specifier, projectFolder, () =>
    createRequire(path.join(projectFolder, "package.json")).resolve(specifier),
  );
}

/** An integration's client lies in the project, which needn't be where Millrace lies. */
const resolvePeer: ResolveHookSync = (specifier, context, nextResolve) => {
  try {
    return nextResolve(specifier, context);
  } catch (error) {
    const [projectFolder] = projects.values();
    if (projectFolder === undefined) throw error;
    const parentURL = pathToFileURL(path.join(projectFolder, "package.json")).href;
    return nextResolve(specifier, { ...context, parentURL });
  }
};

const resolve: ResolveHookSync = (specifier, context, nextResolve) => {
  const own = resolveOwn(specifier);
  if (own) return { url: own.href, shortCircuit: true };
  if (!isPackageImport(specifier) || !context.parentURL?.startsWith("file:")) {
    return nextResolve(specifier, context);
  }
  if (context.parentURL.startsWith(INTEGRATIONS)) return resolvePeer(specifier, context, nextResolve);
  const importer = fileURLToPath(context.parentURL);
  const projectFolder = projectOf(importer);
  if (projectFolder === undefined) return nextResolve(specifier, context);
  // For require(), Node's own step ignores a changed parentURL.
  if ([...context.conditions].includes("require")) {
    return {
      url: pathToFileURL(resolveRequire(specifier, importer, projectFolder)).href,
      shortCircuit: true,
    };
  }
  const parentURL = pathToFileURL(path.join(projectFolder, "package.json")).href;
  return namingMissing(specifier, projectFolder, () => nextResolve(specifier, { ...context, parentURL }));
};

/** From now on, modules under `root` import their packages from the project. */
export function lendPackages(projectFolder: string, root: string): void {
  if (projects.size === 0) registerHooks({ resolve });
  projects.set(root, projectFolder);
}
