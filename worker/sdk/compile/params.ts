import { isDeepStrictEqual } from "node:util";
import { z } from "zod";
import type { GraphParam, Json, ParamType } from "../graph.ts";
import { encodeJson, isPlainObject, preview } from "../json.ts";
import { isParam, schemaOf } from "../params.ts";
import { describeSource, sourcesIn } from "../references.ts";
import { nameFault } from "./names.ts";
import { checkParamSchema } from "./schemas.ts";

/** A copy of a value that is stored with the DAG. */
export function storedJson(value: unknown, subject: string): Json {
  const [source] = sourcesIn(value);
  if (source) {
    throw new Error(
      `${subject} is stored when the DAG loads, so it can't hold ${describeSource(source)}. Get that value in a task.`,
    );
  }
  return JSON.parse(encodeJson(value, subject)) as Json;
}

function hasType(value: Json, type: ParamType): boolean {
  if (type === "integer") return Number.isInteger(value);
  return type === (value === null ? "null" : Array.isArray(value) ? "array" : typeof value);
}

const WITH_SECONDS = /\d\d:\d\d:\d\d/;
const FORMATS = {
  date: z.iso.date(),
  "date-time": z.iso.datetime({ offset: true }).regex(WITH_SECONDS),
  time: z
    .string()
    .regex(WITH_SECONDS)
    .refine((text) => z.iso.datetime({ offset: true, local: true }).safeParse(`2000-01-01T${text}`).success),
  multiline: z.string(),
};

function defaultFault(value: Json, param: GraphParam): string | undefined {
  const { type, minimum = -Infinity, maximum = Infinity, minLength = 0, maxLength = Infinity } = param;
  if (type && !type.some((name) => hasType(value, name))) return `is not of type ${type.join(" or ")}`;
  if (param.enum && !param.enum.some((choice) => isDeepStrictEqual(choice, value)))
    return "is not in its enum";
  if (typeof value === "number" && (value < minimum || value > maximum)) return "is outside its range";
  const { format, items, minItems = 0, maxItems = Infinity } = param;
  if (typeof value === "string" && format && !FORMATS[format].safeParse(value).success)
    return `is not a ${format}`;
  if (Array.isArray(value)) {
    if (items && !value.every((item) => hasType(item, items.type)))
      return `holds more than the type ${items.type}`;
    if (value.length < minItems || value.length > maxItems) return "has a length outside its range";
  }
  const length = typeof value === "string" ? [...value].length : minLength;
  return length < minLength || length > maxLength ? "has a length outside its range" : undefined;
}

function compileParam(name: string, declared: unknown, isScheduled: boolean): GraphParam {
  const schema = schemaOf(declared);
  if (!isPlainObject(schema))
    throw new Error('param() takes a schema, such as { default: 5, type: "integer" }.');
  checkParamSchema(schema);
  const given = Object.entries(schema).filter(([keyword, value]) => keyword === "default" || value !== null);
  const type = schema.type == null ? undefined : [schema.type].flat();
  const param = storedJson({ name, ...Object.fromEntries(given), type }, "it") as unknown as GraphParam;
  if (
    (param.minimum ?? -Infinity) > (param.maximum ?? Infinity) ||
    (param.minLength ?? 0) > (param.maxLength ?? Infinity) ||
    (param.minItems ?? 0) > (param.maxItems ?? Infinity)
  ) {
    throw new Error("its minimum is above its maximum, so no value would do.");
  }
  if (param.default === undefined) {
    if (isScheduled) throw new Error("it needs a default, since a scheduled run has no conf.");
    return param;
  }
  const fault = defaultFault(param.default, param);
  if (fault) throw new Error(`its default ${preview(param.default)} ${fault}.`);
  return param;
}

export function compileParams(
  params: Record<string, unknown>,
  isScheduled: boolean,
  noun = "param",
): GraphParam[] {
  return Object.entries(params).map(([name, declared]) => {
    try {
      const fault = nameFault(name);
      if (fault) throw new Error(`its name ${fault}.`);
      return compileParam(name, declared, isScheduled);
    } catch (cause) {
      throw new Error(`${noun} ${JSON.stringify(name)}: ${(cause as Error).message}`, { cause });
    }
  });
}

export function checkTaskParams(params: Record<string, unknown>): void {
  const name = Object.keys(params).find((key) => isParam(params[key]));
  if (name !== undefined)
    throw new Error(
      `param "${name}" has a schema. Move it to the DAG's params, where a run's conf is checked.`,
    );
  storedJson(params, "params");
}
