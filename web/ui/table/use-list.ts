import { parseAsArrayOf, parseAsString, type UseQueryStatesKeysMap, useQueryStates, type Values } from "nuqs";

const pageSize = 50;

const position = {
  sort: parseAsString,
  after: parseAsString,
  before: parseAsString,
  selected: parseAsArrayOf(parseAsString).withDefault([]),
};
const start = { after: null, before: null, selected: null };

type Order<Sort extends string> = `${Sort}_${"ASC" | "DESC"}`;

/** What a DataTable needs of a list. */
export interface ListControls<Sort extends string> {
  order: Order<NoInfer<Sort>>;
  sorts: readonly Sort[];
  setOrder: (order: Order<NoInfer<Sort>>) => void;
  /** The kind of cursor that led to this page. The first page has none. */
  direction: "after" | "before" | null;
  turnTo: (cursor: { after?: string | null; before?: string | null }) => void;
  /** Row keys. Turning the page, sorting or filtering empties it. */
  selected: string[];
  setSelected: (keys: string[]) => void;
  isFiltered: boolean;
  clearFilters: () => void;
}

export interface List<Filters extends UseQueryStatesKeysMap, Sort extends string> extends ListControls<Sort> {
  filters: Values<Filters>;
  setFilters: (changes: Partial<Values<Filters>>) => void;
  /** For the query's $first, $last, $after, $before and $orderBy. */
  page: { first?: number; last?: number; after?: string; before?: string; orderBy: Order<Sort>[] };
}

interface Options<Filters, Sort extends string> {
  /** A nuqs parser for each of the address's parameters. */
  filters: Filters;
  /** Values of the API's OrderBy enum, without their _ASC or _DESC. */
  sorts: readonly Sort[];
  defaultOrder: Order<NoInfer<Sort>>;
}

/** A list's filters, order, page and selection, all kept in the address. */
export function useList<Filters extends UseQueryStatesKeysMap, const Sort extends string>(
  options: Options<Filters, Sort>,
): List<Filters, Sort> {
  const [filters, setFilters] = useQueryStates(options.filters);
  const [{ sort, after, before, selected }, move] = useQueryStates(position);
  const orders = options.sorts.flatMap((name): Order<Sort>[] => [`${name}_ASC`, `${name}_DESC`]);
  const order = orders.find((known) => known === sort) ?? options.defaultOrder;
  const window = before ? { last: pageSize, before } : { first: pageSize, after: after ?? undefined };
  return {
    filters,
    setFilters: (changes) => void Promise.all([setFilters(changes), move(start)]),
    clearFilters: () => void Promise.all([setFilters(null), move(start)]),
    isFiltered: Object.values(filters).some((value) =>
      Array.isArray(value) ? value.length > 0 : Boolean(value),
    ),
    order,
    sorts: options.sorts,
    setOrder: (next) => void move({ ...start, sort: next === options.defaultOrder ? null : next }),
    page: { ...window, orderBy: [order] },
    direction: before ? "before" : after ? "after" : null,
    turnTo: (cursor) => void move({ ...start, ...cursor }, { history: "push", scroll: true }),
    selected,
    setSelected: (keys) => void move({ selected: keys }),
  };
}
