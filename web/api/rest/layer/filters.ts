import type { z } from "@hono/zod-openapi";
import { type RawBuilder, sql } from "kysely";
import { isCaseless } from "../../caseless.ts";
import { many, moment, optional, text } from "./inputs.ts";

export type Condition = RawBuilder<unknown>;

/** A parameter that narrows a list. */
export interface Filter {
  schema: z.ZodType;
  where(given: unknown): Condition;
  /** What follows from it. That changes no answer, but lets PostgreSQL use an index. */
  implies?(given: unknown): Condition;
}

export type Filters = Record<string, Filter>;

export function filter<Value>(
  schema: z.ZodType<Value>,
  where: (given: Value) => Condition,
  fallback?: Value & {},
): Filter {
  return { schema: fallback === undefined ? optional(schema) : schema.default(fallback as never), where };
}

export const compare = (value: string, operator: string, given: unknown): Condition =>
  sql`(${sql.raw(value)}) ${sql.raw(operator)} ${given}`;

export const equals = (value: string, schema: z.ZodType = text): Filter =>
  filter(schema, (given) => compare(value, "=", given));

/** An empty list narrows nothing, and a null in it matches null. */
export const among = (value: string, item: z.ZodType = text): Filter =>
  filter(many(item), (given) => {
    if (given.length === 0) return sql`true`;
    const listed = sql`(${sql.raw(value)}) = any (${given})`;
    return given.includes(null) ? sql`(${listed} or (${sql.raw(value)}) is null)` : listed;
  });

/** Airflow's search: any part, in any case, with % and _ as wildcards, and ~ for everything. */
export const pattern = (value: string): Filter =>
  filter(text, (given) =>
    compare(value, isCaseless(given) ? "like" : "ilike", given === "~" ? "%" : `%${given}%`),
  );

export function range(name: string, value = `x.${name}`, schema: z.ZodType = moment): Filters {
  return Object.fromEntries(
    Object.entries({ gte: ">=", gt: ">", lte: "<=", lt: "<" }).map(([suffix, operator]) => [
      `${name}_${suffix}`,
      filter(schema, (given) => compare(value, operator, given)),
    ]),
  );
}

export const shapeOf = (filters: Filters): Record<string, z.ZodType> =>
  Object.fromEntries(Object.entries(filters).map(([name, { schema }]) => [name, schema]));

export const conditionsOf = (filters: Filters, given: Record<string, unknown>): Condition[] =>
  Object.entries(filters).flatMap(([name, each]) =>
    given[name] === undefined ? [] : [each.where(given[name])],
  );

export const implicationsOf = (filters: Filters, given: Record<string, unknown>): Condition[] =>
  Object.entries(filters).flatMap(([name, each]) =>
    given[name] === undefined || !each.implies ? [] : [each.implies(given[name])],
  );
