import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { faultsInContents } from "./contents.ts";
import { write } from "./project.ts";

const SOUND = {
  "package.json": JSON.stringify({
    name: "millrace",
    bin: { millrace: "main.js" },
    exports: { ".": { types: "./main.d.ts", default: "./main.js" } },
    dependencies: { pg: "8", viewer: "1", "@types/node": "22" },
    peerDependencies: { "@vendor/client": "1" },
  }),
  "main.js": 'import "node:fs"; import "pg"; import.meta.resolve("viewer"); await import("./lazy.js");',
  "main.d.ts": "",
  "lazy.js": 'await import("@vendor/client/sub");',
  "README.md": "[a](docs/a.md#top) [b](#here) [c](https://example.com/c)",
  "dist/console/third-party-licenses.txt": "MIT",
  "docs/a.md": "[back](../README.md)",
};

function faultsWith(changes) {
  const folder = mkdtempSync(path.join(tmpdir(), "millrace-contents-"));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  for (const [name, text] of Object.entries({ ...SOUND, ...changes }))
    if (text !== null) write(folder, name, text);
  return faultsInContents(folder);
}

test("a sound package has no faults", () => {
  expect(faultsWith({})).toEqual([]);
});

test.each([
  [{ "a.test.js": "" }, "a.test.js should not be shipped"],
  [{ "db/test-support/a.js": "" }, "db/test-support/a.js should not be shipped"],
  [{ "db/fixtures/a.json": "" }, "db/fixtures/a.json should not be shipped"],
  [{ "docs/.env": "" }, "docs/.env should not be shipped"],
  [{ "dist/console/third-party-licenses.txt": null }, "dist/console/third-party-licenses.txt is missing"],
  [{ "lazy.js": null }, "main.js names ./lazy.js, which is missing"],
  [{ "main.d.ts": null }, "package.json names ./main.d.ts, which is missing"],
  [{ "docs/a.md": null }, "README.md names docs/a.md, which is missing"],
  [{ "lazy.js": 'await import("vitest/config");' }, "lazy.js imports vitest, which is no dependency"],
  [{ "main.js": 'import "pg";' }, "Nothing imports the dependency viewer"],
])("%j is a fault", (changes, fault) => {
  expect(faultsWith(changes)).toEqual([fault]);
});
