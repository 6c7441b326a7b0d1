import { createHmac } from "node:crypto";
import { expect, test } from "vitest";
import { knownKeys, objectionTo } from "./host-keys.ts";

const key = Buffer.concat([Buffer.from("\0\0\0\x0bssh-ed25519\0\0\0\x20"), Buffer.alloc(32, 7)]);
const line = (hosts: string) => `${hosts} ssh-ed25519 ${key.toString("base64")} a comment\r\n`;
const hashed = `|1|${btoa("salt")}|${createHmac("sha1", "salt").update("db.example").digest("base64")}`;

test.each([
  [line("other,DB.example"), undefined],
  [line("*.exampl?"), undefined],
  [line(hashed), undefined],
  [line("*.example,!db.*"), "not trusted yet"],
  [line("dbxexample"), "not trusted yet"],
  [line("[db.example]:2222"), "not trusted yet"],
  [line("# db.example"), "not trusted yet"],
  [line("@cert-authority *"), "not trusted yet"],
  [line("db.example") + line("@revoked *"), "revoked"],
])("known_hosts %#", (text, objection) => {
  expect(objectionTo(key, "db.example", knownKeys(text, "db.example"))).toEqual(
    objection && expect.stringContaining(objection),
  );
});
