import * as fc from "fast-check";
import { expect, test } from "vitest";
import { createProject } from "../../../worker/loader/test-support/project.ts";
import { useDatabase } from "../../test-support/database.ts";

const database = useDatabase();

function faultOf(param: object, value: unknown) {
  return database.value("select millrace_engine.param_fault($1, $2)", [
    JSON.stringify(param),
    JSON.stringify(value),
  ]);
}

test.each([
  [{ type: ["integer"] }, 3, null],
  [{ type: ["integer"] }, 3.5, "must be of type integer, not 3.5"],
  [{ type: ["integer"] }, "3", 'must be of type integer, not "3"'],
  [{ type: ["number"] }, true, "must be of type number, not true"],
  [{ type: ["string", "null"] }, null, null],
  [{ type: ["array", "object"] }, null, "must be of type array or object, not null"],
  [{ enum: ["a", [1, 2]] }, [1, 2], null],
  [{ enum: ["a", [1, 2]] }, [1], 'must be one of ["a", [1, 2]], not [1]'],
  [{ minimum: 1 }, 0, "must be at least 1 (minimum), not 0"],
  [{ maximum: 1 }, "text is not a number", null],
  [{ minLength: 2 }, "😀", 'must be at least 2 characters long (minLength), not "😀"'],
  [
    { maxLength: 2 },
    "x".repeat(500),
    `must be at most 2 characters long (maxLength), not "${"x".repeat(99)}...`,
  ],
  [{ format: "date" }, "2024-02-29", null],
  [{ format: "date" }, "2023-02-29", 'must be a date such as 2021-01-31, not "2023-02-29"'],
  [{ format: "date" }, null, null],
  [{ format: "date-time" }, "2024-02-29T23:59:00.5+09:00", null],
  [
    { format: "date-time" },
    "2024-02-29",
    'must be a date-time such as 2021-01-31T09:30:00Z, not "2024-02-29"',
  ],
  [{ format: "time" }, "25:00:00", 'must be a time such as 09:30:00, not "25:00:00"'],
  [{ format: "multiline" }, "a\nb", null],
  [{ items: { type: "integer" }, minItems: 2, maxItems: 2 }, [1, 2], null],
  [{ items: { type: "integer" } }, [1, null], "must be a list of type integer, not [1, null]"],
  [{ minItems: 1 }, [], "must be a list of at least 1 (minItems), not []"],
  [{ maxItems: 0 }, [1], "must be a list of at most 0 (maxItems), not [1]"],
  [{}, undefined, "is required and has no default"],
])("the rules %j judge a value as JSON Schema does (%#)", async (param, value, fault) => {
  expect(await faultOf(param, value)).toBe(fault);
});

test("a number passes exactly when it is within the bounds, ends included", async () => {
  const number = fc.oneof(
    fc.integer({ min: -3, max: 3 }),
    fc.double({ noNaN: true, noDefaultInfinity: true }),
  );
  await fc.assert(
    fc.asyncProperty(number, number, number, async (minimum, maximum, value) => {
      expect((await faultOf({ minimum, maximum }, value)) === null).toBe(
        minimum <= value && value <= maximum,
      );
    }),
    { seed: 1, numRuns: 100 },
  );
});

test("a trigger is checked against the defaults as its conf overrides them", async () => {
  const project = await createProject({
    "a.ts": `import { dag, param, task } from "millrace";
      const params = { free: 1, rows: param({ type: "integer", default: 5, minimum: 1 }), region: param({}) };
      dag("a", { params }, () => { task("t", () => 1)(); });`,
  });
  await project.load();
  const trigger = (conf: object) => project.database.value("select millrace.trigger_dag('a', $1)", [conf]);

  await expect(trigger({ region: null, free: "anything", extra: 1 })).resolves.toBeTypeOf("string");
  await expect(trigger({})).rejects.toThrow('The param "region" is required');
  await expect(trigger({ region: "east", rows: 0 })).rejects.toMatchObject({
    code: "22023",
    message: 'The param "rows" must be at least 1 (minimum), not 0',
    hint: expect.stringContaining("millrace.dags"),
  });
});
