import {
  Button,
  Checkbox,
  Group,
  type MantineBreakpoint,
  Paper,
  Table,
  Text,
  UnstyledButton,
  VisuallyHidden,
} from "@mantine/core";
import { ArrowDown, ArrowUp, ChevronsUpDown, SearchX } from "lucide-react";
import type { ReactNode } from "react";
import type { Query } from "@/data/query.ts";
import { EmptyState, Loaded } from "../feedback.tsx";
import { useT } from "../messages.ts";
import classes from "./data-table.module.css";
import { type PageInfo, Pager } from "./pager.tsx";
import type { ListControls } from "./use-list.ts";

export interface Column<Row, Sort extends string = never> {
  header: string;
  cell: (row: Row) => ReactNode;
  sort?: Sort;
  /** For a column of controls: as narrow as they are, with a header for screen readers only. */
  isControl?: boolean;
  /** It is left out on narrower screens. */
  visibleFrom?: MantineBreakpoint;
}

interface Connection<Row> {
  nodes: Row[];
  pageInfo: PageInfo;
  /** Leave it out of the query where counting is dear. */
  totalCount?: number;
}

interface Props<Result, Row, Sort extends string> {
  label: string;
  query: Query<Result>;
  connection: (data: Result) => Connection<Row> | null | undefined;
  list: ListControls<Sort>;
  columns: Column<Row, NoInfer<Sort>>[];
  /** Unique, and fit to be read out. */
  rowKey: (row: Row) => string;
  /** Shown when there are no rows even without filters. */
  empty: ReactNode;
  /** Makes rows selectable. */
  bulkActions?: (rows: Row[]) => ReactNode;
}

export function DataTable<Result, Row, Sort extends string>(props: Props<Result, Row, Sort>): ReactNode {
  const { label, query, connection, list, columns, rowKey, empty, bulkActions } = props;
  const t = useT();

  function table({ nodes, pageInfo, totalCount }: Connection<Row>): ReactNode {
    const chosen = nodes.filter((row) => list.selected.includes(rowKey(row)));
    return (
      <>
        <div className={classes.scroller}>
          <Table aria-label={label} aria-busy={query.isOutdated} className={classes.table}>
            <Table.Thead>
              <Table.Tr>
                {bulkActions && (
                  <Table.Th w={1}>
                    <Checkbox
                      size="xs"
                      aria-label={t("selectAll")}
                      checked={chosen.length === nodes.length}
                      indeterminate={chosen.length > 0 && chosen.length < nodes.length}
                      onChange={() => list.setSelected(chosen.length > 0 ? [] : nodes.map(rowKey))}
                    />
                  </Table.Th>
                )}
                {columns.map((column) => (
                  <Heading key={column.header} column={column} list={list} />
                ))}
              </Table.Tr>
            </Table.Thead>
            <Table.Tbody>
              {nodes.map((row) => {
                const key = rowKey(row);
                const isChosen = chosen.includes(row);
                return (
                  <Table.Tr key={key} data-selected={isChosen || undefined}>
                    {bulkActions && (
                      <Table.Td>
                        <Checkbox
                          size="xs"
                          aria-label={t("selectRow", { name: key })}
                          checked={isChosen}
                          onChange={() =>
                            list.setSelected(
                              isChosen
                                ? list.selected.filter((other) => other !== key)
                                : [...list.selected, key],
                            )
                          }
                        />
                      </Table.Td>
                    )}
                    {columns.map(({ header, cell, visibleFrom }) => (
                      <Table.Td key={header} visibleFrom={visibleFrom}>
                        {cell(row)}
                      </Table.Td>
                    ))}
                  </Table.Tr>
                );
              })}
            </Table.Tbody>
          </Table>
        </div>
        {bulkActions && chosen.length > 0 && (
          <Group className={classes.selection} gap="xs">
            <Text fw={600} mr="xs">
              {t("selected", { count: chosen.length })}
            </Text>
            {bulkActions(chosen)}
          </Group>
        )}
        <Pager pageInfo={pageInfo} totalCount={totalCount} list={list} />
      </>
    );
  }

  function nothing(): ReactNode {
    if (!list.direction && !list.isFiltered) return empty;
    const action = list.direction ? (
      <Button variant="default" onClick={() => list.turnTo({})}>
        {t("firstPage")}
      </Button>
    ) : (
      <Button variant="default" onClick={list.clearFilters}>
        {t("clearFilters")}
      </Button>
    );
    return <EmptyState icon={SearchX} title={t("noMatch")} action={action} />;
  }

  return (
    <Paper withBorder style={{ overflow: "clip" }}>
      <Loaded query={query}>
        {(data) => {
          const page = connection(data);
          return page?.nodes.length ? table(page) : nothing();
        }}
      </Loaded>
    </Paper>
  );
}

function Heading<Row, Sort extends string>({
  column,
  list,
}: {
  column: Column<Row, Sort>;
  list: ListControls<Sort>;
}): ReactNode {
  const { header, sort, isControl, visibleFrom } = column;
  const isAscending = list.order === `${sort}_ASC`;
  const direction = isAscending ? "ascending" : list.order === `${sort}_DESC` ? "descending" : undefined;
  const Arrow = direction ? { ascending: ArrowUp, descending: ArrowDown }[direction] : ChevronsUpDown;
  const text = isControl ? <VisuallyHidden>{header}</VisuallyHidden> : header;
  return (
    <Table.Th visibleFrom={visibleFrom} w={isControl ? 1 : undefined} aria-sort={direction}>
      {sort ? (
        <UnstyledButton
          className={classes.sort}
          onClick={() => list.setOrder(`${sort}_${isAscending ? "DESC" : "ASC"}`)}
        >
          {text}
          <Arrow size={12} />
        </UnstyledButton>
      ) : (
        text
      )}
    </Table.Th>
  );
}
