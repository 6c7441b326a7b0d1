// An approval's form. A runner checks it again, once its templates and references have values.
import type { Values } from "../definition.ts";
import type { GraphParam, ParamType } from "../graph.ts";
import { param, type ParamSchema } from "../params.ts";
import { compileParams } from "./params.ts";

const MOST_FIELDS = 100;

/** People type the answers, so a field that says nothing else takes the type of its default. */
function typed(field: GraphParam): GraphParam {
  if (field.type || field.enum || field.default == null) return field;
  return { ...field, type: [(Array.isArray(field.default) ? "array" : typeof field.default) as ParamType] };
}

export function compileForm(schemas: Values, onDeadline: unknown): GraphParam[] {
  const declared = Object.entries(schemas).map(
    ([name, schema]) => [name, param(schema as ParamSchema)] as const,
  );
  if (declared.length > MOST_FIELDS) throw new Error(`its form can't have more than ${MOST_FIELDS} fields.`);
  const fields = compileParams(Object.fromEntries(declared), false, "form field").map(typed);
  const required = fields.find((field) => field.default === undefined);
  if (required && onDeadline === "approve") {
    throw new Error(
      `form field "${required.name}" needs a default, since onDeadline approves with the defaults.`,
    );
  }
  return fields;
}
