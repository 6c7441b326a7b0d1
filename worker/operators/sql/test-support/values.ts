// Sends awkward values through every position of a template, and has a real server say what arrived.
import * as fc from "fast-check";
import { expect } from "vitest";
import { rounds } from "../../../../db/test-support/fuzz.ts";
import { renderTemplate } from "../../../sdk/templates/render.ts";
import { recordedScope } from "../../../sdk/templates/test-support/scope.ts";
import type { Driver } from "../drivers/driver.ts";
import { statementsOf } from "../statements.ts";

const PARTS = [
  ..."'\"`\\$;#%?[]()-*/!&,.=: \n\r\t\x1aaEx07é😀",
  ...[
    "--",
    "-- ",
    "/*",
    "*/",
    "$$",
    "$q$",
    "$a$",
    "\\'",
    "''",
    "%s",
    "$1",
    "' or 1=1 --",
    "; select 2; ",
    "{{ 1 }}",
    "null",
  ],
];
const awkward = fc.array(fc.constantFrom(...PARTS), { maxLength: 7 }).map((parts) => parts.join(""));

/** A select item with `{{ v }}`, and what it should give. It may be refused only if `mayRefuse`. */
export interface Position {
  sql: string;
  gives?: (value: string) => string;
  isName?: boolean;
  mayRefuse?: boolean;
}

export async function fuzzPositions(driver: Driver, positions: Position[], usualCount: number) {
  let arrived = 0;
  const check = async (items: [Position, string][], isBound: boolean) => {
    // A name can't be empty, and MySQL trims an alias and has no emoji in it.
    const values = items.map(([{ isName }, value]) => (isName ? `n${value.replaceAll("😀", "")}n` : value));
    const list = items.map(([{ sql }], at) => sql.replaceAll("{{ v", `{{ params.v[${at}]`));
    const template = `select ${list.join(", ")}, ${isBound ? "lower(%s)" : "'end'"}`;
    const scope = recordedScope({ params: { v: values } });
    const sql = await renderTemplate(template, scope, driver.lexing.dialect).catch((error) => {
      if (error.name !== "UnsafeValueError" || !items.some(([{ mayRefuse }]) => mayRefuse)) throw error;
    });
    if (!sql || (isBound && /%%[a-z]/i.test(sql))) return;

    const statements = statementsOf(sql, isBound ? ["end"] : undefined, driver.lexing);
    expect(statements).toHaveLength(1);
    const rows: unknown[][] = [];
    let names: string[] = [];
    await driver.execute(statements[0].text, statements[0].values, {
      onColumns: (columns) => (names = columns.map(({ name }) => name)),
      onRow: (row) => void rows.push(row.map((cell, at) => (items[at]?.[0].isName ? names[at] : cell))),
    });
    expect(rows, sql).toEqual([[...items.map(([{ gives = String }], at) => gives(values[at])), "end"]]);
    arrived++;
  };
  const item = fc.tuple(fc.constantFrom(...positions), awkward);
  await fc.assert(
    fc.asyncProperty(fc.array(item, { minLength: 1, maxLength: 3 }), fc.boolean(), check),
    rounds(usualCount),
  );
  expect(arrived).toBeGreaterThan(rounds(usualCount).numRuns / 2);
}

export const COMMON_POSITIONS: Position[] = [
  { sql: "concat({{ v }}, '')" },
  { sql: "'{{ v }}'" },
  { sql: "'it''s {{ v }}{{ v }}'''", gives: (value) => `it's ${value}${value}'` },
  { sql: "case when 1 = 1 then'{{ v }}'end" },
  { sql: "/* it's {{ v }}*/ 'a'", gives: () => "a" },
  { sql: "/*{{ v }}/ *{{ v }}/ */ 'a'", gives: () => "a" },
  { sql: "-- it's {{ v }}\n'a'", gives: () => "a" },
  { sql: "1 as {{ v | identifier }}", isName: true },
  { sql: "case when '{{ v }}' in ({{ v.split('~') }}) then 'y' end", gives: () => "y" },
];
