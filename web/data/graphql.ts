import { initGraphQLTada } from "gql.tada";
import type { introspection } from "./schema.d.ts";

export type { ResultOf } from "gql.tada";

/** Parses an operation, and infers its result and variables from the committed schema. */
export const graphql = initGraphQLTada<{
  introspection: introspection;
  disableMasking: true;
  scalars: { BigInt: string; Cursor: string; Date: string; Datetime: string; JSON: unknown; Seconds: number };
}>();
