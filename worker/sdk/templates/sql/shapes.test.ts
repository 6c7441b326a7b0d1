// Generated statements with generated values, run by real PostgreSQL.
import * as fc from "fast-check";
import { beforeAll, describe, expect, test } from "vitest";
import { useDatabase } from "../../../../db/test-support/database.ts";
import { rounds, sentences, textOf, withSlips } from "../../../../db/test-support/fuzz.ts";
import { renderTemplate } from "../render.ts";
import { recordedScope } from "../test-support/scope.ts";

// Every script gives its values unchanged.
// prettier-ignore
const GRAMMAR = {
  v: ["{{ v }}"],
  script: [
    "select «text»", "select«gap»«text»«gap»as \"a'$$\"", "select «text» as a$$;«gap»select «text»",
    "create function f() returns text as $body$ select «text» $body$ language sql; select f()",
    "create function f() returns text language plpgsql as $$ begin«gap»return «text»; end $$; select f()",
    "create function f() returns text begin atomic select «text»; end; select f()",
    "do $b$ begin perform set_config('a.b', «text», true); end $b$; select current_setting('a.b')",
  ],
  text: [
    "«literal»", "«literal»", "«text»«gap»||«gap»«text»", "«literal»||«literal»", "concat(«text»,«gap»«text»)", "(select«gap»«text»)", "«literal»::text",
    "case when «text» in («literal», 'a') or true then«gap»«text»«gap»end", "(array[«text»])[1]", "text'«plain»'", "1||«literal»",
  ],
  literal: [
    "«v»", "«v»", "'«plain»«plain»'", "'«plain»«plain»'", "E'«escaped»«escaped»'", "$t$«dollar»«dollar»$t$", "$q$«dollar»$q$", "U&'\\0041'",
    "'«plain»'\n'«plain»'", "'«plain»' -- '\n'«plain»'", "e'«escaped»'\n'«escaped»'",
  ],
  plain: ["«v»", "«v»", "«v»", "''", '"', "--", "/*", "$a$", "\\n", "\n", ";"],
  escaped: ["«v»", "«v»", "\\'", "''", "\\\\", "\\n", "\\x41"],
  dollar: ["«v»", "«v»", "'", "\\", "$ ", "--", '"'],
  gap: [" ", " ", "\n", " /* ' «v» */ ", " /* /*«v»*/ \" */ ", " -- ' «v»\n", " --«v»\r"],
};
const SLIPS = [
  ..."'\"\\$\n\r ;()-*/&.,eEu1é",
  "$$",
  "$t$",
  "/*",
  "*/",
  "--",
  "E'",
  "U&",
  "''",
  " as ",
  "{{ v }}",
];
// prettier-ignore
const ESCAPES = [
  ...["'", "\\'", "''", '"', "$$", "$t$", "$q$", "$a$", "$b$", "$body$", "*/", "\n", "\r", ""].flatMap((out) =>
    [`${out}||canary()||${out}`, `${out}||canary()--`, `${out};select canary();--`]),
  "\\", "canary()",
];
const value = textOf([...ESCAPES, ..."'\"\\$\n -é", "$q", "$t", "/*"], 3).map((text) => text || "\\");

const database = useDatabase();

function render(template, v) {
  return renderTemplate(template, recordedScope({ macros: { v } }), "postgres").catch((error) => {
    if (error.name !== "UnsafeValueError") throw error;
  });
}

describe.each(["on", "off"])("with standard_conforming_strings %s", { timeout: 0 }, (setting) => {
  let session;
  beforeAll(async () => {
    session = await database.session();
    await session.query(`
      create schema "${setting}"; set search_path = "${setting}"; create sequence calls;
      create function canary() returns text return nextval('calls');
      set standard_conforming_strings = ${setting}; set escape_string_warning = off`);
  });

  /** The last statement's rows, or the error. */
  async function run(text) {
    await session.query("begin");
    const result = await session.query({ text, rowMode: "array" }).catch((error) => error);
    await session.query("rollback");
    return result instanceof Error ? result : [result].flat().at(-1).rows.flat();
  }
  const calls = async () => (await run("select last_value + is_called::int from calls"))[0];

  test("a statement of any shape gives for any value what it gives for a plain word", async () => {
    let compared = 0;
    const check = async (template, v) => {
      const sql = await render(template, v);
      const plain = sql && (await run(await render(template, "PLAIN")));
      if (!Array.isArray(plain)) return;
      expect(await run(sql), sql).toEqual(plain.map((text) => text.replaceAll("PLAIN", () => v)));
      compared++;
    };
    // A value with a backslash makes the author's own literal, which differs only when the setting is off.
    const plain = GRAMMAR.plain.filter((part) => setting === "on" || !part.includes("\\"));
    await fc.assert(
      fc.asyncProperty(sentences({ ...GRAMMAR, plain }, "«script»", 6), value, check),
      rounds(150),
    );
    expect(compared).toBeGreaterThan(rounds(150).numRuns / 2);
  });

  test("no slip in a statement lets a value run", async () => {
    const atFirst = await calls();
    await run("select canary()");
    expect(await calls()).not.toBe(atFirst);
    const check = async (template, v) => {
      const [sql, before] = [await render(template, v), await calls()];
      if (sql) await run(sql);
      expect(await calls(), sql).toBe(before);
    };
    await fc.assert(
      fc.asyncProperty(withSlips(sentences(GRAMMAR, "«script»", 5), SLIPS), value, check),
      rounds(150),
    );
  });

  test.each(["1!={{ v }}", "{{ v }}::text = '-5'", "1-{{ v }} = 6", "1>={{ v }}"])(
    "a negative number is one value in %s",
    async (condition) => expect(await run(await render(`select ${condition}`, -5))).toEqual([true]),
  );
});
