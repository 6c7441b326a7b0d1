// The spellings, and the refusals. The SQL operators' tests send random values through real servers.
import * as fc from "fast-check";
import { expect, test } from "vitest";
import { renderTemplate } from "../render.ts";
import { recordedScope } from "../test-support/scope.ts";

const render = (dialect, template, v) => renderTemplate(template, recordedScope({ macros: { v } }), dialect);

test.for([
  [
    "postgres",
    "select * from sales_{{ ds_nodash }} where day = {{ ds }}",
    0,
    "select * from sales_20210227 where day = '2021-02-27'",
  ],
  ["postgres", "from {{ v }} where a = {{ v }}", "s.t", "from s.t where a = 's.t'"],
  [
    "postgres",
    "a is distinct from {{ v }}, trim(both from {{ v }})",
    "b",
    "a is distinct from 'b', trim(both from 'b')",
  ],
  ["postgres", "from {{ v | identifier }}.t", 'a"b', 'from "a""b".t'],
  ["postgres", "select {{ v | raw }}", "a, b", "select a, b"],
  ["postgres", "limit {{ v }}", "10", "limit 10"],
  ["postgres", "zip = {{ v }}", "007", "zip = '007'"],
  ["postgres", "1-{{ v }}, = {{ v }}", -5, "1-(-5), = -5"],
  ["mysql", "1--{{ v }}", -5, "1--(-5)"],
  ["mysql", "{{ v }}, {{ none }}, {{ 'True' }}", true, "True, NULL, 'True'"],
  ["mysql", "a in ({{ v }}) or a in {{ v }}", [1, "1", null], "a in (1, '1', NULL) or a in (1, '1', NULL)"],
  ["mysql", "'it\\'s', '{{ v }}'", "2021-02-27 07:00:00", "'it\\'s', '2021-02-27 07:00:00'"],
  [
    "postgres",
    "do $$ begin execute 'drop table t_{{ v }}'; end $$",
    "a1",
    "do $$ begin execute 'drop table t_a1'; end $$",
  ],
  [
    "postgres",
    "do $$ begin execute 'select $1' using {{ v }}; end $$",
    "'$$",
    "do $q$ begin execute 'select $1' using '''$$'; end $q$",
  ],
  [
    "bigquery",
    "from {{ v }}.sales.t, `{{ v }}.sales.t`",
    "my-project",
    "from my-project.sales.t, `my-project.sales.t`",
  ],
  ["bigquery", "r'\\d{{ v }}' # {{ v }}'", "a+", "r'\\da+' # a+'"],
])("%s writes %s", async ([dialect, template, value, sql]) => {
  expect(await render(dialect, template, value)).toBe(sql);
});

test.for([
  ["postgres", "from {{ v }}", "a; drop table b", "| identifier"],
  ["postgres", "order by {{ v }}", "a desc", "| identifier"],
  ["postgres", "sales_{{ v }}", "2021-02-27", "| identifier"],
  ["postgres", "a = {{ v }}{{ v }}", "na", "| identifier"],
  ["postgres", "sales_{{ v | identifier }}", "a", "a whole name"],
  ["postgres", "{{ v }}'\\'", "E", "touches a quote"],
  ["postgres", "$a{{ v }}$ x", "b", "touches"],
  ["postgres", "E'\\{{ v }}'", "n", "backslash before"],
  ["postgres", "E'\\x4{{ v }}'", "1", "backslash before"],
  ["postgres", "U&'{{ v }}'", "\\0027", "ordinary quotes"],
  ["postgres", "'{{ v }}'\n'\\n'", "\\", "Join the two"],
  ["postgres", "'a'\n'{{ v }}'", "\\", "Join the two"],
  ["postgres", "'{{ v }}", "a", "never closed"],
  ["postgres", "'{{ v }}'", "\0", "NUL"],
  ["postgres", "do $$ begin execute 'select ''{{ v }}'''; end $$", "a'", "USING"],
  ["postgres", "do 'begin perform ''{{ v }}''; end'", "a'", "run as code"],
  [
    "postgres",
    "create function f() returns int as $$ x = '{{ v }}' $$ language plpython3u",
    "a'",
    "run as code",
  ],
  ["postgres", "select dblink('db', 'select ''{{ v }}''')", "a'", "run as code"],
  ["postgres", "copy t to program 'gzip > {{ v }}'", "a; b", "run as code"],
  ["postgres", "select ts_stat('select ''{{ v }}''')", "a'", "run as code"],
  ["mysql", "prepare s from 'select {{ v }}'", "1 union select 2", "run as code"],
  ["mysql", "'it\\'s', '{{ v }}'", "a b", "Write '' for a quote"],
  ["mysql", "select 1 as [{{ v }}]", "], 2 as [", "server's settings"],
  ["mysql", "a in ({{ v | join(',') }})", [1, 2], "give the list itself"],
  ["mysql", `a in ('{{ v | join("','") }}')`, ["a", "b"], "give the list itself"],
  ["mysql", "a in ({{ v }})", [], "list is empty"],
  ["bigquery", "r'{{ v }}'", "\\", "raw string"],
  ["bigquery", "'''a''{{ v }}'b'''", "", "join two quotes"],
  ["bigquery", "execute immediate 'select {{ v }}'", "1; drop table t", "run as code"],
  ["bigquery", 'create function f() language js as """ return "{{ v }}" """', '"', "run as code"],
])("%s refuses %s", async ([dialect, template, value, advice]) => {
  await expect(render(dialect, template, value)).rejects.toMatchObject({
    name: "UnsafeValueError",
    message: expect.stringContaining(advice as string),
  });
});

test("BigQuery's literals hold any value, when read as its lexical reference says", async () => {
  const value = fc.string({ unit: fc.constantFrom(..."'\"`\\\n\r#-;n é"), minLength: 1 });
  const check = async (text: string, quote: string) => {
    const sql = await render("bigquery", `${quote}{{ v }}${quote}`, text);
    const mark = quote.charAt(0) || "'";
    const literal = new RegExp(
      `^${quote || mark}((?:[^${mark}\\\\\\n\\r]|\\\\[\\\\'"\`nr])*)${quote || mark}$`,
    );
    expect(literal.exec(sql)?.[1].replace(/\\(.)/g, (_, sign) => ({ n: "\n", r: "\r" })[sign] ?? sign)).toBe(
      text,
    );
  };
  await fc.assert(fc.asyncProperty(value, fc.constantFrom("", "'", '"', "`", "'''", '"""'), check), {
    seed: 6,
    numRuns: 500,
  });
});
