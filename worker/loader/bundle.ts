// Turns a DAG file and its local imports into one ES module, the same on every machine.
import { isUtf8 } from "node:buffer";
import path from "node:path";
import type * as Esbuild from "esbuild";
import { withEsbuild } from "./esbuild-service.ts";
import { type Inputs, takeInput } from "./inputs.ts";
import { CODE_FILE, FILES_FOLDER } from "./layout.ts";
import { LoadError, type Problem } from "./problem.ts";

export interface BundledCode {
  code: Uint8Array;
  /** The author's text, by path relative to the DAGs folder. */
  sources: Map<string, string>;
  /** What it imports from outside, such as "millrace/aws" or "node:fs". */
  packages: string[];
}

const SCRIPT_FILE = /\.[cm]?[jt]sx?$/;

// Stored bundles depend on this contract with runtime.ts.
const BANNER =
  'import { openBundle as __millraceOpen } from "millrace:runtime"; ' +
  "const { require, enterModule: __millraceEnter } = __millraceOpen(import.meta.url);";

// Each module declares its own __millraceModule, so these keep meaning that module's place after bundling.
const MODULE_LOCALS = {
  "import.meta": "__millraceModule.meta",
  __dirname: "__millraceModule.meta.dirname",
  __filename: "__millraceModule.meta.filename",
  "require.resolve": "__millraceModule.resolve",
};

/** Drops a BOM and CRs, so that the way a file was saved makes no new version. */
function decodeSource(file: string, content: Buffer): string {
  if (!isUtf8(content) || content.includes(0)) {
    throw new LoadError({ message: `${file} is not UTF-8 text. Save it as UTF-8.` });
  }
  return new TextDecoder().decode(content).replaceAll("\r\n", "\n");
}

/** Adds to the first line only, so that line numbers hold. */
function withModuleHeader(file: string, text: string): string {
  return `var __millraceModule = __millraceEnter(${JSON.stringify(file)}); ${text.replace(/^#!/, "//")}`;
}

function readingThrough(inputs: Inputs, sources: Map<string, string>): Esbuild.Plugin {
  return {
    name: "millrace",
    setup(build) {
      build.onLoad({ filter: /./, namespace: "file" }, async (module) => {
        const file = path.relative(inputs.root, module.path);
        const text = decodeSource(file, (await takeInput(inputs, file)).content);
        sources.set(file, text);
        return { contents: SCRIPT_FILE.test(file) ? withModuleHeader(file, text) : text, loader: "default" };
      });
    },
  };
}

function problemOf({ text, location, detail }: Esbuild.Message): Problem {
  if (detail instanceof LoadError) return detail.problem;
  return { message: text, source: location?.file, line: location?.line };
}

export function bundleFile(inputs: Inputs, filename: string): Promise<BundledCode> {
  return withEsbuild((esbuild) => bundleWith(esbuild, inputs, filename));
}

async function bundleWith(esbuild: typeof Esbuild, inputs: Inputs, filename: string): Promise<BundledCode> {
  const sources = new Map<string, string>();
  try {
    const { outputFiles, metafile } = await esbuild.build({
      absWorkingDir: inputs.root,
      stdin: { contents: `import ${JSON.stringify(`./${filename}`)};`, resolveDir: inputs.root },
      outfile: CODE_FILE,
      write: false,
      metafile: true,
      bundle: true,
      format: "esm",
      platform: "node",
      target: "node22",
      packages: "external",
      // Named as well, so that a `paths` entry in the author's tsconfig can't pull in a second copy.
      external: ["millrace", "millrace/*"],
      // A mounted ConfigMap links each file into a folder whose name changes with every deploy.
      preserveSymlinks: true,
      // `"sideEffects": false` in the project's package.json would drop every dag() call.
      ignoreAnnotations: true,
      keepNames: true,
      sourcemap: "inline",
      sourceRoot: `${FILES_FOLDER}/`,
      sourcesContent: false,
      banner: { js: BANNER },
      define: MODULE_LOCALS,
      logLevel: "silent",
      plugins: [readingThrough(inputs, sources)],
    });
    const imports = Object.values(metafile.outputs).flatMap((output) => output.imports);
    return {
      code: Buffer.concat(outputFiles.map((file) => file.contents)),
      sources,
      packages: [...new Set(imports.map((entry) => entry.path))],
    };
  } catch (error) {
    const [first] = (error as Partial<Esbuild.BuildFailure>).errors ?? [];
    if (first) throw new LoadError(problemOf(first));
    // Its service process has died, and only this makes the next build start another.
    await esbuild.stop();
    throw error;
  }
}
