import { createRequire } from "node:module";
import { expect, test } from "vitest";
import { connectionError, importPeer } from "./integration.ts";

test("a missing client is not blamed on the connection", async () => {
  const load = async () => createRequire(import.meta.url)("no-such-client");
  const error = await importPeer("no-such-client", load).catch((thrown) => thrown);
  expect(connectionError("lake", "list", error).message).toMatch(
    /^This needs the package "no-such-client".* on every worker\.$/,
  );
});
