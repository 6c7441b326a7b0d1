import { z } from "@hono/zod-openapi";

/** One field of a reply. All SQL here is the source's own; what callers send goes in only as parameters. */
export interface Field {
  schema: z.ZodType;
  /** What it is filtered and ordered by. A list or an object has none. */
  value?: string;
  /** What PostgreSQL writes into the JSON. */
  shown: string;
}

export type Fields = Record<string, Field>;

export const scalar = (value: string, schema: z.ZodType): Field => ({ schema, value, shown: value });
export const json = (shown: string, schema: z.ZodType): Field => ({ schema, shown });

export const string = (value: string): Field => scalar(value, z.string());
export const int = (value: string): Field => scalar(value, z.int());
export const bool = (value: string): Field => scalar(value, z.boolean());
export const strings = (shown: string): Field => json(shown, z.array(z.string()));
export const dictionary = (shown: string): Field => json(shown, z.record(z.string(), z.unknown()));
export const seconds = (interval: string): Field => scalar(`date_part('epoch', ${interval})`, z.number());
export const oneOf = (value: string, names: readonly string[]): Field => scalar(value, z.enum(names));

export const time = (value: string): Field => ({
  schema: z.iso.datetime(),
  value,
  shown: `replace(to_char((${value}) at time zone 'UTC', 'YYYY-MM-DD"T"HH24:MI:SS.US"Z"'), '.000000', '')`,
});

export const date = (value: string): Field => scalar(value, z.iso.date());

export const orNull = (field: Field): Field => ({ ...field, schema: field.schema.nullable() });

/** A field of Airflow's that means nothing here. It is kept, since generated clients insist on it. */
export const absent = scalar("null::text", z.null());

/** Columns of the view `x` under their own names. */
export const columns = (kind: (value: string) => Field, ...names: string[]): Fields =>
  Object.fromEntries(names.map((name) => [name, kind(`x.${name}`)]));

export const maybe =
  (kind: (value: string) => Field) =>
  (value: string): Field =>
    orNull(kind(value));

export function object(fields: Fields): Field {
  const entries = Object.entries(fields);
  const list = entries.map(([name, { shown }]) => `${shown} as "${name}"`).join(", ");
  const shape = Object.fromEntries(entries.map(([name, { schema }]) => [name, schema]));
  return json(`(select row_to_json(o) from (select ${list}) o)`, z.strictObject(shape));
}

/** `rest` is all that follows the FROM of a subquery. */
export const lookUp = (field: Field, rest: string): Field => ({
  schema: field.schema.nullable(),
  value: field.value && `(select ${field.value} from ${rest})`,
  shown: `(select ${field.shown} from ${rest})`,
});

export const listOf = (item: Field, rest: string): Field =>
  json(`array(select ${item.shown} from ${rest})`, z.array(item.schema));

/** As `listOf`, where no index finds one row's items: all rows' lists are made in one pass, and looked up by `key`. */
export const listByKey = (
  item: Field,
  rows: { from: string; key: string; order: string },
  key: string,
): Field =>
  json(
    `coalesce((
      select jsonb_object_agg(key, items) from (
        select ${rows.key} as key, json_agg(${item.shown} order by ${rows.order}) as items from ${rows.from} group by 1
      ) lists
    ) -> ${key}, '[]')`,
    z.array(item.schema),
  );
