import { useDebouncedValue } from "@mantine/hooks";
import { parseAsString } from "nuqs";
import { graphql } from "@/data/graphql.ts";

export const Paging = graphql(`
  fragment Paging on PageInfo {
    hasNextPage
    hasPreviousPage
    startCursor
    endCursor
  }
`);

export const searchFilter = { search: parseAsString.withDefault("") };

type Match<Field extends string> = { or?: { [Name in Field]?: { includesInsensitive: string } }[] };

/** The filter for rows that have the search in any of these fields, once the typing has paused. */
export function useSearch<const Field extends string>(typed: string, fields: Field[]): Match<Field> {
  const [search] = useDebouncedValue(typed.trim(), 150);
  if (!search) return {};
  return { or: fields.map((field) => ({ [field]: { includesInsensitive: search } })) } as Match<Field>;
}
