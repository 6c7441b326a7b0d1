"use client";
import { Button } from "@mantine/core";
import { CalendarDays, FileUp } from "lucide-react";
import { useSearchParams } from "next/navigation";
import { type ReactNode, useState } from "react";
import { graphql } from "@/data/graphql.ts";
import { pageOf } from "@/data/paging.ts";
import { useQuery } from "@/data/query.ts";
import { request } from "@/data/request.ts";
import { TextLink } from "@/ui/link.tsx";
import { paths } from "@/ui/paths.ts";
import { searchFilter, useSearch } from "@/ui/table/search.ts";
import { useList } from "@/ui/table/use-list.ts";
import { Name } from "../admin/cells.tsx";
import { EntryList } from "../admin/entry-list.tsx";
import { CalendarForm } from "./calendar-form.tsx";
import { CalendarView } from "./calendar-view.tsx";
import { Followers, Reach, Weekend } from "./cells.tsx";
import { ImportDrawer } from "./import-drawer.tsx";
import { useT } from "./messages.ts";
import { type Calendar, CalendarFields } from "./query.ts";

const Calendars = graphql(pageOf("calendars", "Calendar", "totalCount nodes { ...CalendarFields }"), [
  CalendarFields,
]);

const DeleteCalendar = graphql(`
  mutation DeleteCalendar($name: String!) {
    deleteCalendar(name: $name)
  }
`);

export function CalendarsPage(): ReactNode {
  const name = useSearchParams().get("name");
  return name ? <CalendarView key={name} name={name} /> : <CalendarList />;
}

function CalendarList(): ReactNode {
  const t = useT();
  const [isImporting, setImporting] = useState(false);
  const list = useList({ filters: searchFilter, sorts: ["NAME", "COVERS_UNTIL"], defaultOrder: "NAME_ASC" });
  const filter = useSearch(list.filters.search, ["name", "description"]);
  return (
    <>
      <EntryList
        label={t("title")}
        about={t("about")}
        empty={t("empty")}
        icon={CalendarDays}
        toChange="edit_calendars"
        list={list}
        query={useQuery(Calendars, { filter, ...list.page })}
        connection={(data) => data.calendars}
        rowKey={(calendar: Calendar) => calendar.name}
        columns={[
          {
            header: t("name"),
            sort: "NAME",
            cell: ({ name, description }) => (
              <Name
                name={
                  <TextLink href={`${paths.calendars}?name=${encodeURIComponent(name)}`}>{name}</TextLink>
                }
                detail={description}
              />
            ),
          },
          { header: t("weekend"), visibleFrom: "sm", cell: (calendar) => <Weekend calendar={calendar} /> },
          { header: t("holidays"), visibleFrom: "md", cell: ({ holidays }) => holidays },
          {
            header: t("coversUntil"),
            sort: "COVERS_UNTIL",
            cell: (calendar) => <Reach calendar={calendar} />,
          },
          {
            header: t("usedBy"),
            visibleFrom: "sm",
            cell: (calendar) => <Followers calendar={calendar} most={3} />,
          },
        ]}
        form={{ component: CalendarForm, createLabel: t("create") }}
        removal={({ name, dagIds }) =>
          dagIds.length === 0 && { warning: t("warning"), act: () => request(DeleteCalendar, { name }) }
        }
        headerActions={
          <Button variant="default" leftSection={<FileUp size={14} />} onClick={() => setImporting(true)}>
            {t("import")}
          </Button>
        }
      />
      {isImporting && <ImportDrawer onClose={() => setImporting(false)} />}
    </>
  );
}
