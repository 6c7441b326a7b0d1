import { join } from "node:path";
import { expect, test } from "vitest";
import { root, shippedFiles } from "../launcher/layout.js";
import { licensesFor } from "./licenses.ts";

test("the notices cover the console's libraries, what they depend on, and its font", () => {
  const sources = shippedFiles(["web/app", "web/data", "web/features", "web/ui"]);
  const notices = licensesFor(sources.map((file) => join(root, file)));
  for (const name of ["next", "react-dom", "scheduler", "@mantine/core", "recharts", "@dagrejs/dagre"])
    expect(notices).toContain(`==== ${name} `);
  expect(notices).toContain("SIL OPEN FONT LICENSE");
  expect(notices).not.toContain("==== vitest ");
});
