import type { CallbackContext, DagCallbackContext } from "./context.ts";
import { isPlainObject, preview } from "./json.ts";
import { optionFault, type OptionSpec } from "./option-specs.ts";
import { sourcesIn, type Inputs } from "./references.ts";
import { DagError } from "./site.ts";

export type AnyCallbackContext = CallbackContext | DagCallbackContext;

export interface NotifierSpec<Options> {
  name: string;
  options: { [Name in keyof Options]-?: OptionSpec };
  /** Runs at load, on the options as they are written. Throws if they don't fit together. */
  validate?(options: Inputs<Options>): void;
  /** Gets the options with references filled in and templates rendered. If it throws, it is tried again. */
  notify(options: Options, context: AnyCallbackContext): unknown;
}

export type Notifier<Options> = (
  ...options: Partial<Options> extends Options ? [Inputs<Options>?] : [Inputs<Options>]
) => (context: AnyCallbackContext) => Promise<void>;

function faultIn(options: unknown, specs: Record<string, OptionSpec>): string | undefined {
  if (!isPlainObject(options)) return `its options must be an object, not ${preview(options)}.`;
  const unknown = Object.keys(options).find((name) => !Object.hasOwn(specs, name));
  if (unknown) return `there is no option "${unknown}". The options are ${Object.keys(specs).join(", ")}.`;
  return Object.entries(specs)
    .filter(([name]) => sourcesIn(options[name]).length === 0)
    .map(([name, spec]) => optionFault(name, spec, options[name]))
    .find(Boolean);
}

/** Makes a kind of callback whose options take variables and templates, as an operator's do. */
export function defineNotifier<Options extends object>(spec: NotifierSpec<Options>): Notifier<Options> {
  return (options: Inputs<Options> = {} as Inputs<Options>) => {
    const fault = faultIn(options, spec.options);
    if (fault) throw new DagError(`${spec.name}(): ${fault}`);
    spec.validate?.(options);
    return async (context) => {
      await spec.notify((await context.fillIn(options, spec.options)) as Options, context);
    };
  };
}
