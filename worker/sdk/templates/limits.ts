import { fail } from "./errors.ts";

/** Characters in a template, in its output or in any text, and items in any list. */
export const MAX_SIZE = 4_000_000;
/** Loop passes and expressions evaluated; long operands count for more. */
export const MAX_STEPS = 2_000_000;
/** The same as in Jinja2's sandbox. */
export const MAX_RANGE = 100_000;
/** Macro calls inside each other, and brackets or blocks inside each other. */
export const MAX_DEPTH = 200;

export function checkSize(size: number): number {
  if (size > MAX_SIZE) {
    fail(`the result is past the limit of ${MAX_SIZE} characters or items; pass large data in a file`);
  }
  return size;
}

/** Joins texts, and stops before the result could outgrow the limit. */
export function joinWithin<T>(items: Iterable<T>, separator: string, show: (item: T) => string): string {
  let joined: string | undefined;
  for (const item of items) {
    joined = joined === undefined ? show(item) : joined + separator + show(item);
    checkSize(joined.length);
  }
  return joined ?? "";
}
