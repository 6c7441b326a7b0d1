import { useDebouncedValue } from "@mantine/hooks";
import { parseAsString } from "nuqs";

export const searchFilter = { search: parseAsString.withDefault("") };

type Match<Field extends string> = { or?: { [Name in Field]?: { includesInsensitive: string } }[] };

/** What was typed, without the spaces around it, once the typing has paused. */
export function useTyped(text: string): string {
  return useDebouncedValue(text.trim(), 150)[0];
}

/** The filter for rows that have the search in any of these fields. */
export function useSearch<const Field extends string>(typed: string, fields: Field[]): Match<Field> {
  const search = useTyped(typed);
  if (!search) return {};
  return { or: fields.map((field) => ({ [field]: { includesInsensitive: search } })) } as Match<Field>;
}
