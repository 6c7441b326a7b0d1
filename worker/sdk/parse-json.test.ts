import * as fc from "fast-check";
import { expect, test } from "vitest";
import { rounds } from "../../db/test-support/fuzz.ts";
import { parseJson } from "./parse-json.ts";

/** One spelling for each decimal number. */
function canonical(text) {
  const [, sign, whole, fraction = "", exponent = "0"] = /^(-?)(\d+)(?:\.(\d+))?(?:e(.+))?$/i.exec(text);
  const digits = BigInt(whole + fraction).toString();
  const scale = Number(exponent) - fraction.length + digits.length;
  return digits === "0" ? "0" : `${sign}0.${digits.replace(/0+$/, "")}e${scale}`;
}

test("a decimal comes back as the same number, or as its text", async () => {
  const decimal = fc.stringMatching(/^-?(0|[1-9]\d{0,20})(\.\d{1,20})?([eE][-+]?\d{1,3})?$/, { size: "max" });
  await fc.assert(
    fc.property(decimal, (text) => {
      const [value] = parseJson(`[${text}]`, { hasDecimals: true });
      if (typeof value === "string") expect(value).toBe(text);
      else expect(canonical(String(value))).toBe(canonical(text));
      if (text.length < 15 && !/e/i.test(text)) expect(value).toBeTypeOf("number");
    }),
    rounds(500),
  );
});

test("a float stays a number, also when it is written with 17 digits", async () => {
  await fc.assert(
    fc.property(fc.double({ noNaN: true, noDefaultInfinity: true }), (float) => {
      for (const text of [float.toExponential(), float.toExponential(16)])
        expect(parseJson(text)).toBe(float + 0);
    }),
    rounds(500),
  );
});

test.each(["9007199254740993", "99999999999999.99", "0.12345678901234567890", "1e999", "1e-999"])(
  "%s stays text",
  (text) => expect(parseJson(`{"a": ${text}}`)).toEqual({ a: text }),
);
