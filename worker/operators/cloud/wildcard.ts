// Patterns as Python's fnmatch reads them, which is what Airflow's `wildcard_match` uses. `*` also crosses `/`.

const TOKENS = /\[!?\]?[^\]]*\]|[^]/gu;
const STAR = Symbol("star");

/** The text that every match starts with, so that the service can narrow the listing. */
export function fixedStart(pattern: string): string {
  return pattern.split(/[*?[]/, 1)[0] ?? "";
}

function inSet(set: string): (character: string) => boolean {
  const isNegated = set.startsWith("!");
  const ranges = Array.from(set.slice(Number(isNegated)).matchAll(/(.)(?:-(.))?/gsu), ([, from = "", to]) =>
    [from, to ?? from].map((end) => end.codePointAt(0) ?? 0),
  );
  return (character) => {
    const point = character.codePointAt(0) ?? 0;
    return ranges.some(([from = 0, to = 0]) => from <= point && point <= to) !== isNegated;
  };
}

/** Not a RegExp, whose time grows exponentially with the number of stars. */
export function wildcardMatcher(pattern: string): (key: string) => boolean {
  const steps = (pattern.match(TOKENS) ?? [])
    .flatMap((token) => (token === "[]" || token === "[!]" ? [...token] : [token]))
    .map((token) => {
      if (token === "*") return STAR;
      if (token.startsWith("[") && token.length > 1) return inSet(token.slice(1, -1));
      return (character: string) => token === "?" || character === token;
    });

  return (key) => {
    const characters = [...key];
    let [step, at, afterStar, starEnd] = [0, 0, -1, 0];
    while (at < characters.length) {
      const test = steps[step];
      if (test === STAR) [afterStar, starEnd] = [++step, at];
      else if (test?.(characters[at] ?? "")) [step, at] = [step + 1, at + 1];
      else if (afterStar >= 0) [step, at] = [afterStar, ++starEnd];
      else return false;
    }
    return steps.slice(step).every((rest) => rest === STAR);
  };
}
