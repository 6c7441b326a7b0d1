import { z } from "@hono/zod-openapi";
import { DateTime } from "luxon";
import { isExactNumber, parseExactly } from "../../../../db/client/exact-json.ts";
import { isDay } from "../../calendars.ts";
import { Refusal } from "./errors.ts";

const deepestNesting = 200;

const isNestedPast = (value: unknown, depth: number): boolean =>
  typeof value === "object" &&
  value !== null &&
  (depth === 0 || Object.values(value).some((inner) => isNestedPast(inner, depth - 1)));

/** A number that JavaScript would write differently stays as it was written, through JSON.stringify() too. */
export function parseBody(bytes: ArrayBuffer): unknown {
  let msg = `The body is nested more than ${deepestNesting} deep`;
  try {
    const body = parseExactly(new TextDecoder("utf-8", { fatal: true }).decode(bytes).trim() || "{}");
    if (!isNestedPast(body, deepestNesting)) return body;
  } catch (error) {
    // The parser's own message quotes the body, which may hold a password.
    const position = / at position \d+/.exec(String(error))?.[0] ?? "";
    if (!(error instanceof RangeError)) msg = `The body is not JSON in UTF-8${position}`;
  }
  throw new Refusal(422, [{ type: "json_invalid", loc: ["body"], msg }]);
}

export function validate<Schema extends z.ZodType>(
  place: string,
  schema: Schema,
  given: unknown,
): z.output<Schema> {
  const result = schema.safeParse(given, { reportInput: true });
  if (result.success) return result.data;
  throw new Refusal(
    422,
    result.error.issues.slice(0, 100).map(({ code, path, message, input }) => ({
      type: input === undefined ? "missing" : code,
      loc: [place, ...path],
      msg: input === undefined ? "Field required" : message,
    })),
  );
}

export const text = z
  .string()
  .refine(
    (value) => !value.includes("\0") && value.isWellFormed(),
    "Text can't hold a NUL or half a surrogate pair",
  );

/** Like Airflow, these take the text of a number or a boolean, in a query and in a body alike. */
function asNumber(given: unknown): unknown {
  if (isExactNumber(given)) return Number(given.rawJSON);
  return typeof given === "string" && /^[-+]?[\d.]+(e[-+]?\d+)?$/i.test(given) ? Number(given) : given;
}

export const numeric = <Schema extends z.ZodType<number>>(schema: Schema): z.ZodType<number> =>
  z.preprocess(asNumber, schema);
export const integer = numeric(
  z
    .int()
    .min(-(2 ** 31))
    .max(2 ** 31 - 1),
);
export const serial = numeric(z.int().min(0));

export const flag = z.preprocess((given) => {
  if (typeof given !== "string" && typeof given !== "number") return given;
  if (/^(1|t|true|y|yes|on)$/i.test(String(given))) return true;
  return /^(0|f|false|n|no|off)$/i.test(String(given)) ? false : given;
}, z.boolean());

/** A list, or the one item that a query gave. */
export const many = <Item>(item: z.ZodType<Item>): z.ZodType<Item[]> =>
  z.preprocess((given) => (typeof given === "string" ? [given] : given), z.array(item));

const isoMoment = /^\d{4}-\d\d-\d\d(T\d\d:\d\d(:\d\d(\.\d{1,9})?)?(Z|[-+](0\d|1[0-5])(:?[0-5]\d)?)?)?$/;
const hasOffset = (value: string): boolean => /T.*[-+Z]/.test(value);

/** Stays text, which keeps its microseconds. A plus sign that a query left unescaped arrives as a space. */
export const localMoment = z
  .string()
  .overwrite((value) =>
    value
      .trim()
      .toUpperCase()
      .replace(/^(.{10}) /, "$1T")
      .replace(" ", "+"),
  )
  .refine(
    (value) => isoMoment.test(value) && DateTime.fromISO(value, { zone: "utc" }).year > 0,
    "Write a real date and time, such as 2021-01-31T09:00:00Z",
  )
  .openapi({ format: "date-time" });

/** Without an offset, it is UTC. */
export const moment = localMoment.transform((value) =>
  hasOffset(value) ? value : `${value}${value.includes("T") ? "" : "T00:00"}Z`,
);

export const day = z
  .string()
  .refine(isDay, "Write a real day, such as 2031-01-31")
  .openapi({ format: "date" });

/** Any JSON, as its text. */
export const jsonText = z
  .unknown()
  .refine((value) => value !== undefined)
  .transform((value) => JSON.stringify(value));

export const objectText = jsonText
  .refine((value) => value.startsWith("{"), "Give a JSON object")
  .openapi({ type: "object" });

/** Null counts as left out, as it does for Airflow's clients. */
export const optional = <Value>(schema: z.ZodType<Value>): z.ZodOptional<z.ZodType<Value | undefined>> =>
  schema
    .nullable()
    .transform((value) => value ?? undefined)
    .optional();

export const updateMask = { update_mask: optional(many(text)) };

/** The fields of a patch that `update_mask` names, or all of them. */
export function masked<Body extends object>(
  body: Body,
  mask: string[] | undefined,
  known: object,
): Partial<Body> {
  const names = mask?.flatMap((name) => name.split(",")).map((name) => name.trim());
  const unknown = names?.find((name) => !Object.hasOwn(known, name));
  if (unknown !== undefined) {
    throw new Refusal(400, `update_mask names '${unknown}'. It can name ${Object.keys(known).join(", ")}.`);
  }
  return Object.fromEntries(
    Object.entries(body).filter(([name]) => names?.includes(name) ?? true),
  ) as Partial<Body>;
}
