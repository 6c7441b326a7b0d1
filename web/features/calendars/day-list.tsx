import { Select } from "@mantine/core";
import { CalendarDays, Trash2 } from "lucide-react";
import { parseAsInteger } from "nuqs";
import { type ReactNode, useState } from "react";
import { graphql, type ResultOf } from "@/data/graphql.ts";
import { useMutation } from "@/data/mutation.ts";
import { pageOf } from "@/data/paging.ts";
import { useQuery } from "@/data/query.ts";
import { useCan } from "@/data/session.ts";
import { ConfirmDialog } from "@/ui/confirm-dialog.tsx";
import { EmptyState } from "@/ui/feedback.tsx";
import { type Column, DataTable } from "@/ui/table/data-table.tsx";
import { useList } from "@/ui/table/use-list.ts";
import { RowButton, Tag } from "../admin/cells.tsx";
import { useAdminT } from "../admin/messages.ts";
import { Day, useToday } from "./cells.tsx";
import { useT } from "./messages.ts";
import type { Calendar } from "./query.ts";

const Days = graphql(pageOf("calendarDays", "CalendarDay", "totalCount nodes { day name isBusinessDay }"));

const DeleteDay = graphql(`
  mutation DeleteCalendarDay($calendar: String!, $day: Date!) {
    deleteCalendarDay(calendar: $calendar, day: $day)
  }
`);

type Row = NonNullable<ResultOf<typeof Days>["calendarDays"]>["nodes"][number];

export function DayList({
  calendar: { name: calendar, firstDay, coversUntil },
}: {
  calendar: Calendar;
}): ReactNode {
  const t = useT();
  const adminT = useAdminT();
  const can = useCan();
  const today = useToday();
  const list = useList({ filters: { year: parseAsInteger }, sorts: ["DAY"], defaultOrder: "DAY_ASC" });
  const { year } = list.filters;
  const [removing, setRemoving] = useState<string>();
  const remove = useMutation(DeleteDay);
  const day = year
    ? { greaterThanOrEqualTo: `${year}-01-01`, lessThanOrEqualTo: `${year}-12-31` }
    : { greaterThanOrEqualTo: `${today.slice(0, 4)}-01-01` };
  const query = useQuery(Days, { filter: { calendar: { equalTo: calendar }, day }, ...list.page });
  const [first, last] = [parseInt(firstDay ?? today), parseInt(coversUntil ?? today)];
  const columns: Column<Row, "DAY">[] = [
    { header: t("day"), sort: "DAY", cell: (row) => <Day day={row.day} /> },
    {
      header: t("name"),
      cell: ({ name }) => <span style={{ overflowWrap: "anywhere" }}>{name ?? "–"}</span>,
    },
    {
      header: t("kind"),
      cell: (row) =>
        row.isBusinessDay ? <Tag color="var(--state-running)">{t("worked")}</Tag> : <Tag>{t("holiday")}</Tag>,
    },
  ];
  const control: Column<Row> = {
    header: adminT("actions"),
    isControl: true,
    cell: (row) => (
      <RowButton
        label={t("removeDay", { day: row.day })}
        icon={Trash2}
        onClick={() => setRemoving(row.day)}
      />
    ),
  };
  return (
    <>
      <Select
        w={180}
        mb="sm"
        clearable
        aria-label={t("year")}
        placeholder={t("fromThisYear")}
        data={Array.from({ length: last - first + 1 }, (_, back) => String(last - back))}
        value={year ? String(year) : null}
        onChange={(chosen) => list.setFilters({ year: Number(chosen) || null })}
      />
      <DataTable
        label={t("days")}
        query={query}
        connection={(data) => data.calendarDays}
        list={list}
        columns={can("edit_calendars") ? [...columns, control] : columns}
        rowKey={(row) => row.day}
        empty={
          <EmptyState icon={CalendarDays} title={t("noDays")}>
            {t("noDaysHint")}
          </EmptyState>
        }
      />
      {removing && (
        <ConfirmDialog
          isDestructive
          title={t("removeDay", { day: removing })}
          confirmLabel={t("remove")}
          onConfirm={() => remove.mutateAsync({ calendar, day: removing })}
          onClose={() => setRemoving(undefined)}
        >
          {t("removeHint")}
        </ConfirmDialog>
      )}
    </>
  );
}
