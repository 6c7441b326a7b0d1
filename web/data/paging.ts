/**
 * The text of a query for one page of the API's list `field`, whose rows have the type `row`. It takes the variables
 * that `useList` gives, `$filter`, and any in `variables`. Its type is that text, from which `graphql()` infers the rest.
 */
export const pageOf = <
  Field extends string,
  Row extends string,
  Selection extends string,
  Variables extends string = "",
>(
  field: Field,
  row: Row,
  selection: Selection,
  variables = "" as Variables,
) =>
  `query ${row}Page(
    $filter: ${row}Filter, $orderBy: [${row}OrderBy!], $first: Int, $last: Int, $after: Cursor, $before: Cursor ${variables}
  ) {
    ${field}(filter: $filter, orderBy: $orderBy, first: $first, last: $last, after: $after, before: $before) {
      pageInfo { hasNextPage hasPreviousPage startCursor endCursor }
      ${selection}
    }
  }` as const;
