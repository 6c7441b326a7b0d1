// "millrace/python". See docs/integrations/python.md.
import {
  type Code,
  type Context,
  defineOperator,
  defineSensor,
  fail,
  type OptionSpec,
  skip,
} from "../../index.ts";

export interface PythonOptions {
  /** The path of a `.py` file, beside the DAG file or from the top of the DAGs folder. It is stored with the version. */
  file: Code;
  /** The function's name. Default: "main". */
  pythonCallable?: Code;
  opArgs?: readonly unknown[];
  opKwargs?: Record<string, unknown>;
  /** The interpreter, such as a virtual environment's `bin/python`. Default: "python3". */
  python?: string;
  /** Added to the worker's environment. */
  env?: Record<string, string>;
  /** Codes of `sys.exit()` that skip the task. */
  skipOnExitCode?: number | readonly number[];
}

const options = {
  file: { kind: "text", required: true, isStoredFile: true },
  pythonCallable: { kind: "text", knownAs: ["function", "callable"] },
  opArgs: { kind: "any", knownAs: ["args"] },
  opKwargs: { kind: "object", knownAs: ["kwargs", "templatesDict"] },
  python: { kind: "text", knownAs: ["interpreter", "requirements", "pythonVersion"] },
  env: { kind: "object", knownAs: ["envVars"] },
  skipOnExitCode: { kind: "integers" },
} satisfies Record<keyof PythonOptions, OptionSpec>;

function validate({ file, opArgs, env }: PythonOptions): void {
  if (!file.toLowerCase().endsWith(".py")) throw new Error("file must be the path of a .py file.");
  if (opArgs != null && !Array.isArray(opArgs)) throw new Error("opArgs must be a list.");
  const [name] =
    Object.entries(env ?? {}).find(([, value]) => typeof value !== "string" || value.includes("\0")) ?? [];
  if (name !== undefined) throw new Error(`env.${name} must be text, with no NUL character.`);
}

async function execute<Result>(given: PythonOptions, context: Context): Promise<Result> {
  const { runPython } = await import("./process.ts");
  const {
    file,
    pythonCallable: name = "main",
    opArgs: args = [],
    opKwargs: kwargs = {},
    python = "python3",
  } = given;
  const env = { ...process.env, ...given.env };
  const { outcome, code, signal } = await runPython(python, { file, name, args, kwargs }, env, context);

  if (outcome?.state === "success") return (outcome.value ?? undefined) as Result;
  if (outcome?.state === "skipped") skip(outcome.message || undefined);
  if (outcome?.state === "final") fail(outcome.message);
  if (outcome) throw new Error(outcome.message);
  if (code === null)
    throw new Error(
      `Python was ended by ${signal}${signal === "SIGKILL" ? ", perhaps for lack of memory" : ""}.`,
    );
  if ([given.skipOnExitCode].flat().includes(code)) skip(`Python exited with code ${code}.`);
  throw new Error(`Python exited with code ${code} before ${name}() returned.`);
}

/** Calls a function in a `.py` file. What it returns is the XCom, and its traceback the error. */
export const python = defineOperator<PythonOptions, unknown>({ name: "python", options, validate, execute });

/** The function returns the id of the task to follow, a list of them, or None. */
export const branchPython = defineOperator<PythonOptions, string | string[] | null>({
  name: "branchPython",
  flow: "branch",
  options,
  validate,
  execute: async (given, context) => (await execute<string | undefined>(given, context)) ?? null,
});

/** Calls the function until it returns something true. */
export const pythonSensor = defineSensor<PythonOptions, unknown>({
  name: "pythonSensor",
  options,
  validate,
  check: execute,
});
