import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { Command } from "commander";
import { afterEach, beforeEach, expect, test, vi } from "vitest";
import { registerInit } from "./init.ts";

let folder;
const read = (name) => readFileSync(path.join(folder, name), "utf8");

beforeEach(() => {
  folder = path.join(mkdtempSync(path.join(tmpdir(), "millrace-init-")), "My Flows");
});

afterEach(() => {
  vi.restoreAllMocks();
  rmSync(path.dirname(folder), { recursive: true });
});

function init() {
  const log = vi.spyOn(console, "log").mockImplementation(() => {});
  const program = new Command().exitOverride().configureOutput({ writeErr: () => {} });
  registerInit(program);
  program.parse(["init", folder], { from: "user" });
  return log.mock.calls.join("\n");
}

test("a new folder gets a project that depends on the running installation", () => {
  expect(init()).toMatch(/cd '.*My Flows'\n {2}npm install\n {2}npx millrace standalone$/);
  expect(JSON.parse(read("package.json"))).toMatchObject({
    name: "my-flows",
    dependencies: { millrace: `file:${path.resolve(import.meta.dirname, "../..")}` },
  });
  expect(read("dags/hello.ts")).toContain('schedule: "@once"');
  expect(read(".gitignore").split("\n")).toEqual(
    expect.arrayContaining([".env", "millrace.dump", "millrace.part"]),
  );
});

test("files that exist are kept as they are", () => {
  const names = ["package.json", "tsconfig.json", ".gitignore", "dags/hello.ts"];
  mkdirSync(path.join(folder, "dags"), { recursive: true });
  for (const name of names) writeFileSync(path.join(folder, name), "mine");
  expect(init()).not.toContain("created");
  expect(names.map(read)).toEqual(["mine", "mine", "mine", "mine"]);
});

test("a file in the folder's place is reported", () => {
  writeFileSync(folder, "");
  expect(init).toThrow(`Can't create a project in ${folder}`);
});
