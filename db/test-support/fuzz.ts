// What the seeded tests share. For more cases, set MILLRACE_TEST_SEEDS to a count, or to a range such as 100-400.
import * as fc from "fast-check";

export function seedRange(usualCount: number) {
  const [end, first = 0] = (process.env.MILLRACE_TEST_SEEDS ?? `${usualCount}`)
    .split("-")
    .map(Number)
    .reverse();
  return { first, count: end - first };
}

/** The options of a fast-check run. */
export function rounds(usualCount: number) {
  const { first, count } = seedRange(usualCount);
  return { seed: first, numRuns: count };
}

export function textOf(parts: readonly string[], maxLength: number) {
  return fc.array(fc.constantFrom(...parts), { maxLength }).map((chosen) => chosen.join(""));
}

const anyNumber = fc.noBias(fc.nat(9999));

/** Texts in which each «rule» became one of its choices. Past `depth` it is the first, which must lead to an end. */
export function sentences(grammar: Record<string, readonly string[]>, start: string, depth: number) {
  return fc.array(anyNumber, { minLength: 80, maxLength: 80 }).map((numbers) => {
    let used = 0;
    const expand = (text: string, level: number): string =>
      text.replace(/«(\w+)»/g, (_, rule) => {
        const choices = grammar[rule];
        return expand(choices[level < depth ? (numbers[used++] ?? 0) % choices.length : 0], level + 1);
      });
    return expand(start, 0);
  });
}

/** The texts with a few slips: a character dropped, or a part put in. What `whole` matches is never cut. */
export function withSlips(texts: fc.Arbitrary<string>, parts: readonly string[], whole = /\{\{.*?\}\}/) {
  const slip = fc.tuple(anyNumber, fc.constantFrom(0, 0, 1), fc.constantFrom("", ...parts));
  return fc.tuple(texts, fc.array(slip, { minLength: 1, maxLength: 3 })).map(([text, slips]) => {
    const units: string[] = text.match(new RegExp(`${whole.source}|.`, "gsu")) ?? [];
    for (const [at, dropped, part] of slips) units.splice(at % (units.length + 1), part ? dropped : 1, part);
    return units.join("");
  });
}
