import { type DocumentNode, type GraphQLError, Kind, type SelectionSetNode } from "postgraphile/graphql";
import { refusal } from "./errors.ts";

export const limits = {
  requestBytes: 4 * 1024 * 1024,
  tokens: 10_000,
  depth: 20,
  fields: 1000,
  aliases: 50,
  defaultPage: 100,
  page: 1000,
  logPage: 10_000,
  rows: 250_000,
  databaseMs: 30_000,
  operationsPerSocket: 50,
};

export function overLimit(what: string, limit: number, hint: string): GraphQLError {
  return refusal("LIMIT_EXCEEDED", `${what}, and the limit is ${limit.toLocaleString("en")}`, hint);
}

/** Measures a document with its fragments written out. It stops at a limit, so it is safe before validation. */
export function checkShape({ definitions }: DocumentNode): void {
  const fragments = new Map(
    definitions
      .filter((node) => node.kind === Kind.FRAGMENT_DEFINITION)
      .map((node) => [node.name.value, node]),
  );
  const spread = new Set<unknown>();
  let fields = 0;
  let aliases = 0;

  function measure({ selections }: SelectionSetNode, depth: number, within: string[]): void {
    const hint = "Split it into several requests.";
    if (depth > limits.depth) throw overLimit("The query's depth is too great", limits.depth, hint);
    for (const selection of selections) {
      if (++fields > limits.fields) throw overLimit("The query has too many fields", limits.fields, hint);
      if (selection.kind === Kind.INLINE_FRAGMENT) {
        measure(selection.selectionSet, depth, within);
      } else if (selection.kind === Kind.FRAGMENT_SPREAD) {
        // Validation names an unknown fragment or a cycle.
        const name = selection.name.value;
        const fragment = fragments.get(name);
        spread.add(fragment);
        if (fragment && !within.includes(name)) measure(fragment.selectionSet, depth, [...within, name]);
      } else {
        if (selection.alias && ++aliases > limits.aliases) {
          throw overLimit("The query has too many aliases", limits.aliases, hint);
        }
        if (selection.selectionSet) measure(selection.selectionSet, depth + 1, within);
      }
    }
  }

  for (const kind of [Kind.OPERATION_DEFINITION, Kind.FRAGMENT_DEFINITION]) {
    for (const node of definitions) {
      if (node.kind === kind && "selectionSet" in node && !spread.has(node))
        measure(node.selectionSet, 1, []);
    }
  }
}

/** What one answer may still take from the database. Each event of a subscription is an answer. */
export class Budget {
  #rows = 0;
  #databaseMs = 0;

  get remainingMs(): number {
    return Math.ceil(limits.databaseMs - this.#databaseMs);
  }

  get isOverdrawn(): boolean {
    return this.#rows > limits.rows;
  }

  /** Called for each list before it is fetched, with the most that it could hold. */
  reserve(rows: number): void {
    this.#rows += rows;
    if (this.isOverdrawn) {
      const hint =
        "Each list counts as its page size, once for each parent. Give the lists a smaller `first`.";
      throw overLimit("The query asks for too many rows", limits.rows, hint);
    }
  }

  spend(ms: number): void {
    this.#databaseMs += ms;
  }

  renew(): void {
    this.#rows = this.#databaseMs = 0;
  }
}
