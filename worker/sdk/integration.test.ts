import { readFile } from "node:fs/promises";
import { createRequire } from "node:module";
import { expect, test } from "vitest";
import { connectionError, flagOf, importPeer } from "./integration.ts";

test("a missing client is not blamed on the connection", async () => {
  const load = async () => createRequire(import.meta.url)("no-such-client");
  const error = await importPeer("no-such-client", load).catch((thrown) => thrown);
  expect(connectionError("lake", "list", error).message).toMatch(
    /^This needs the package "no-such-client".* on every worker\.$/,
  );
});

test("a key that was given as a path is not quoted", async () => {
  const missing = await readFile("-----BEGIN PRIVATE KEY-----\nhunter2").catch((error) => error);
  expect(connectionError("db", "connect", missing).message).toMatch(/open '\(a key, not a path\)$/);
});

test("a flag reads the same from JSON and from a URI", () => {
  expect([true, "True", "yes", 1, " 1"].map(flagOf)).toEqual(Array(5).fill(true));
  expect([false, "False", "no", 0, "0"].map(flagOf)).toEqual(Array(5).fill(false));
  expect([undefined, null, "", "/etc/ca.pem"].map(flagOf)).toEqual(Array(4).fill(undefined));
});
