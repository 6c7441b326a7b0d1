import { sql } from "kysely";
import type { Db } from "./connect.ts";

interface Field {
  name: string;
  /** An array's element type. */
  type: string;
  isArray: boolean;
  labels: string[] | null;
  isNullable: boolean;
  isOptional: boolean;
}

const typeNames: Record<string, string> = {
  bool: "boolean",
  int2: "number",
  int4: "number",
  float8: "number",
  timestamptz: "Date",
  timestamp: "Date",
  date: "Date",
  bytea: "Buffer",
  json: "unknown",
  jsonb: "unknown",
  interval: "Interval",
  void: "unknown",
};

const argumentTypeNames: Record<string, string> = {
  ...typeNames,
  timestamptz: "Date | string",
  timestamp: "string",
  date: "string",
  json: "string",
  jsonb: "string",
  interval: "string",
};

/** The JSON of a Field, for a type's oid. */
const field = (name: string, typeOid: string, isNullable: string, isOptional: string): string => `
  (select json_build_object(
     'name', ${name}, 'type', e.typname, 'isArray', t.typcategory = 'A', 'isNullable', ${isNullable},
     'isOptional', ${isOptional},
     'labels', (select json_agg(enumlabel order by enumsortorder) from pg_enum where enumtypid = e.oid))
   from pg_type t join pg_type e on e.oid = case when t.typcategory = 'A' then t.typelem else t.oid end
   where t.oid = ${typeOid})`;

const columnsOf = (relationOid: string): string => `
  (select json_agg(${field("a.attname", "a.atttypid", "not a.attnotnull", "a.atthasdef or a.attidentity <> ''")} order by a.attnum)
   from pg_attribute a where a.attrelid = ${relationOid} and a.attnum > 0 and not a.attisdropped)`;

const parametersOf = (modes: string, isOptional: string): string => `
  (select json_agg(${field("a.name", "a.type", "true", isOptional)} order by a.n)
   from unnest(p.proargnames, coalesce(p.proallargtypes, p.proargtypes::oid[]), p.proargmodes) with ordinality a (name, type, mode, n)
   where coalesce(a.mode, 'i') in (${modes}))`;

const schemas = "('millrace', 'millrace_engine')";

const relationsQuery = `
  select c.relnamespace::regnamespace || '.' || c.relname as name, ${columnsOf("c.oid")} as columns
  from pg_class c where c.relkind in ('r', 'v') and c.relnamespace::regnamespace::text in ${schemas}
  order by c.relnamespace::regnamespace::text collate "C", c.relname`;

// Only a function that pins its search_path is meant to be called from outside.
const functionsQuery = `
  select p.proname as name, p.pronamespace::regnamespace::text as schema, p.proretset as "isSet",
    ${parametersOf("'i', 'b'", "a.n > p.pronargs - p.pronargdefaults")} as parameters,
    coalesce(${parametersOf("'o', 'b', 't'", "false")},
      ${columnsOf("(select typrelid from pg_type where oid = p.prorettype)")}) as columns,
    ${field("'result'", "p.prorettype", "false", "false")} as result
  from pg_proc p
  where p.pronamespace::regnamespace::text in ${schemas} and p.proconfig::text like '%search_path%'
  order by p.proname`;

interface SqlFunction {
  name: string;
  schema: string;
  isSet: boolean;
  parameters: Field[] | null;
  columns: Field[] | null;
  result: Field;
}

function typeOf({ type, isArray, labels, isNullable }: Field, names = typeNames): string {
  const element = labels?.map((label) => JSON.stringify(label)).join(" | ") ?? names[type] ?? "string";
  const whole = isArray ? `(${element})[]` : element;
  return isNullable && whole !== "unknown" ? `${whole} | null` : whole;
}

function objectOf(fields: Field[], member: (field: Field) => string): string {
  return fields.length === 0 ? "Record<string, never>" : `{\n${fields.map(member).join(";\n")}\n}`;
}

function describeFunction({ name, isSet, parameters, columns, result }: SqlFunction): string {
  const args = objectOf(
    parameters ?? [],
    (p) => `${p.name}${p.isOptional ? "?" : ""}: ${typeOf(p, argumentTypeNames)}`,
  );
  const row = objectOf(columns ?? [result], (column) => `${column.name}: ${typeOf(column)}`);
  return `${name}: { args: ${args}; returns: ${isSet ? `${row}[]` : columns ? row : typeOf(result)} }`;
}

/** The text of generated.ts, before formatting. */
export async function describeTypes(db: Db): Promise<string> {
  const relations = await sql.raw<{ name: string; columns: Field[] }>(relationsQuery).execute(db);
  const functions = await sql.raw<SqlFunction>(functionsQuery).execute(db);
  const column = (c: Field): string => `${c.name}: ${c.isOptional ? `Generated<${typeOf(c)}>` : typeOf(c)}`;
  const shape = (f: SqlFunction): string => (f.isSet ? "rows" : f.columns ? "row" : "value");
  return `// Written by \`npm run types\` from the SQL in db/.
    import type { Generated } from "kysely";

    type Interval = Partial<Record<"years" | "months" | "days" | "hours" | "minutes" | "seconds" | "milliseconds", number>>;

    export interface Database {
      ${relations.rows.map(({ name, columns }) => `"${name}": ${objectOf(columns, column)}`).join(";\n")}
    }

    export interface Functions {
      ${functions.rows.map(describeFunction).join(";\n")}
    }

    export const functionShapes: Record<keyof Functions, [schema: string, shape: "value" | "row" | "rows"]> = {
      ${functions.rows.map((f) => `${f.name}: ["${f.schema}", "${shape(f)}"]`).join(",\n")}
    };`;
}
