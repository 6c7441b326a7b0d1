import { inspect } from "node:util";
import * as fc from "fast-check";
import { expect, test } from "vitest";
import { rounds } from "../../db/test-support/fuzz.ts";
import { stringLiteral } from "../sdk/templates/sql/literals.ts";
import { Masker } from "./masker.ts";

function maskerOf(...secrets: string[]) {
  const masker = new Masker();
  for (const secret of secrets) masker.add(secret);
  return masker;
}

function streamed(masker: Masker, text: string, sizes: number[]) {
  const chunks: Buffer[] = [];
  const stream = masker.stream((chunk) => chunks.push(chunk));
  const bytes = Buffer.from(text);
  for (let [at, turn] = [0, 0]; at < bytes.length;)
    stream.write(bytes.subarray(at, (at += sizes[turn++ % sizes.length])));
  stream.end();
  return Buffer.concat(chunks).toString();
}

const sizes = fc.array(fc.integer({ min: 1, max: 70 }), { minLength: 1 });
const base64 = (text: string) => Buffer.from(text).toString("base64");

test("however output is split, exactly what lies in a secret is masked", async () => {
  const textOf = (minLength: number, maxLength: number) =>
    fc.string({ unit: fc.constantFrom("a", "b", "é"), minLength, maxLength, size: "max" });
  await fc.assert(
    fc.property(
      fc.array(textOf(4, 7), { minLength: 1, maxLength: 4 }),
      textOf(0, 200),
      sizes,
      (secrets, text, cuts) => {
        const isCovered = (at: number) =>
          secrets.some((secret) =>
            [...secret].some((_, back) => at >= back && text.startsWith(secret, at - back)),
          );
        const expected = [...text].map((sign, at) => (isCovered(at) ? "*" : sign)).join("");
        const masker = maskerOf(...secrets);
        const output = streamed(masker, text, cuts);
        expect(output).toBe(masker.mask(text));
        expect(output.replace(/\*+/g, "*")).toBe(expected.replace(/\*+/g, "*"));
      },
    ),
    rounds(500),
  );
});

test("any secret is masked in any usual spelling, however it is split", async () => {
  const secrets = fc
    .string({
      unit: fc.constantFrom(..."aZ09 @/+%&'\"\\$\né日🔑"),
      minLength: 6,
      maxLength: 150,
      size: "max",
    })
    .map((text) => `s${text}t`);
  const spell = fc.constantFrom(
    String,
    encodeURIComponent,
    (text: string) => new URLSearchParams({ k: text }).toString().slice(2),
    (text: string) => JSON.stringify(text).slice(1, -1),
    (text: string) => inspect(text, { breakLength: Infinity }).slice(1, -1),
    base64,
    (text: string) => stringLiteral(text, "postgres").replace(/^E?'|'$/g, ""),
    (text: string) => stringLiteral(text, "mysql").replace(/^[^']*'|'$/g, ""),
    (text: string) => stringLiteral(text, "bigquery").slice(1, -1),
  );
  await fc.assert(
    fc.property(secrets, spell, sizes, (secret, spelt, cuts) => {
      expect(streamed(maskerOf(secret), `<${spelt(secret)}>`, cuts)).toBe("<***>");
    }),
    rounds(300),
  );
});

test.each(["u", "us", "use"])("a password is masked inside the basic credentials of %s", (login) => {
  const masked = maskerOf("correct-horse").mask(base64(`${login}:correct-horse`));
  expect(masked).toMatch(/^.{2,6}\*\*\*.{0,3}$/);
});

test("the lines of a secret are masked one by one, and a long one also when cut short", () => {
  const long = Array.from({ length: 100 }, (_, n) => n).join("-");
  const masker = maskerOf("first line\r\n  second line\n", long);
  expect(masker.mask("1: second line, 2: first line")).toBe("1: ***, 2: ***");
  expect(masker.mask(long.slice(0, 95))).toBe("***");
});

test("only what may begin a secret is held back", () => {
  let seen = "";
  maskerOf("hunter2")
    .stream((chunk) => (seen += chunk))
    .write(Buffer.from("a line\nhun"));
  expect(seen).toBe("a line\n");
});
