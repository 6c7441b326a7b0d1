import { readFileSync } from "node:fs";
import { join } from "node:path";
import { format, resolveConfig } from "prettier";
import { expect, test } from "vitest";
import { useDatabase } from "../test-support/database.ts";

const database = useDatabase();
const page = join(import.meta.dirname, "../../docs/sql.md");

const readViews = () =>
  database.rows(`
    select c.relname as name, obj_description(c.oid, 'pg_class') as comment, (
      select json_agg(json_build_object('name', a.attname, 'comment', col_description(c.oid, a.attnum)) order by a.attnum)
      from pg_attribute a where a.attrelid = c.oid
    ) as columns
    from pg_class c where c.relnamespace = 'millrace'::regnamespace and c.relkind = 'v' order by c.relname`);

const readFunctions = () =>
  database.rows(`
    select p.proname as name, obj_description(p.oid, 'pg_proc') as comment,
      pg_get_function_arguments(p.oid) as parameters, pg_get_function_result(p.oid) as result
    from pg_proc p where p.pronamespace = 'millrace'::regnamespace order by p.proname`);

test("every view and function has a comment", async () => {
  const objects = [...(await readViews()), ...(await readFunctions())];
  expect(objects.filter(({ comment }) => !comment).map(({ name }) => name)).toEqual([]);
});

test("every error that a public function can raise has a hint", async () => {
  const functions = await database.rows(`
    select proname as name, prosrc as source, pronamespace = 'millrace'::regnamespace as "isPublic" from pg_proc
    where pronamespace in ('millrace'::regnamespace, 'millrace_engine'::regnamespace)`);
  const reached = new Set(functions.filter(({ isPublic }) => isPublic));
  const unhinted: string[] = [];
  let errorCount = 0;
  for (const { name, source } of reached) {
    // It catches what expansion raises, which becomes the task's own error.
    if (name === "expand_scope") continue;
    // Without comments and strings, a semicolon ends a statement.
    const code = source.replaceAll(/--.*|'[^']*'/g, "");
    for (const callee of functions) if (new RegExp(`\\b${callee.name}\\(`).test(code)) reached.add(callee);
    for (const [raise] of code.matchAll(/\braise\s+(?!notice|warning)[^;]+/g)) {
      errorCount++;
      if (!/\bhint\s*=/.test(raise)) unhinted.push(name);
    }
  }
  expect(errorCount).toBeGreaterThan(50);
  expect(unhinted).toEqual([]);
});

test("the SQL reference says what the comments do", async () => {
  const short = (signature: string) =>
    signature
      .replaceAll("timestamp with time zone", "timestamptz")
      .replaceAll(/::[\w.]+(\[\])?/g, "")
      .replaceAll(" DEFAULT ", " = ")
      .replaceAll("millrace_engine.", "");
  const views = (await readViews()).map(({ name, comment, columns }) => {
    const explained = columns.filter((column: any) => column.comment);
    return [
      `### \`${name}\``,
      comment,
      columns.map((column: any) => `\`${column.name}\``).join(", "),
      explained.map((column: any) => `- \`${column.name}\`: ${column.comment}`).join("\n"),
    ];
  });
  const functions = (await readFunctions()).map(({ name, comment, parameters, result }) => [
    `### \`${name}()\``,
    `\`(${short(parameters)})${result === "void" ? "" : ` → ${short(result)}`}\``,
    comment,
  ]);
  const [byHand] = /^[^]*?-->/.exec(readFileSync(page, "utf8"))!;
  const text = [byHand, "## Views", views, "## Functions", functions].flat(2).join("\n\n");
  await expect(await format(text, { ...(await resolveConfig(page)), filepath: page })).toMatchFileSnapshot(
    page,
  );
});
