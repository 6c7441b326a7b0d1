import { expect, test } from "vitest";
import { trimStack } from "./stack.ts";

const cache = `/srv/my (new) project/.millrace/code/${"0f".repeat(32)}`;
const own = `    at run (${new URL("index.ts", import.meta.url)}:34:34)`;
const node = "    at process.processTicksAndRejections (node:internal/process/task_queues:104:5)";
const library = "    at parse (/srv/node_modules/csv/index.js:1:2)";

test("a stack keeps the author's frames, their libraries' and the error's fields", () => {
  const printed = [
    `Error: no ${cache}/dags/a.csv`,
    library,
    `    at load (${cache}/dags/lib/load.ts:7:15)`,
    own,
    `    at async ${cache}/dags/orders.ts:12:5`,
    `${node} {`,
    "  code: 'ENOENT'",
    "}",
  ];
  expect(trimStack(printed.join("\n")).split("\n")).toEqual([
    `Error: no ${cache}/dags/a.csv`,
    library,
    "    at load (dags/lib/load.ts:7:15)",
    "    at async dags/orders.ts:12:5 {",
    "  code: 'ENOENT'",
    "}",
  ]);
});

test("a stack with none of the author's frames stays whole", () => {
  const printed = ["TypeError: x", own, node].join("\n");
  expect(trimStack(printed)).toBe(printed);
});
