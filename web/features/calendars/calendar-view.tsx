import { Button } from "@mantine/core";
import { FileUp, Pencil, Plus, SearchX } from "lucide-react";
import { type ReactNode, useState } from "react";
import { graphql } from "@/data/graphql.ts";
import { useQuery } from "@/data/query.ts";
import { useCan } from "@/data/session.ts";
import { Facts } from "@/ui/facts.tsx";
import { EmptyState, Loaded } from "@/ui/feedback.tsx";
import { PageHeader } from "@/ui/page-header.tsx";
import { paths } from "@/ui/paths.ts";
import { useAdminT } from "../admin/messages.ts";
import { CalendarForm } from "./calendar-form.tsx";
import { Followers, Reach, Weekend } from "./cells.tsx";
import { DayForm } from "./day-form.tsx";
import { DayList } from "./day-list.tsx";
import { ImportDrawer } from "./import-drawer.tsx";
import { useT } from "./messages.ts";
import { CalendarFields } from "./query.ts";

const OneCalendar = graphql(
  `
    query OneCalendar($name: String!) {
      calendar(name: $name) {
        ...CalendarFields
      }
    }
  `,
  [CalendarFields],
);

export function CalendarView({ name }: { name: string }): ReactNode {
  const t = useT();
  const adminT = useAdminT();
  const can = useCan();
  const query = useQuery(OneCalendar, { name });
  const [drawer, setDrawer] = useState<"edit" | "import" | "day">();
  const onClose = (): void => setDrawer(undefined);
  const found = query.data?.calendar;
  const actions = found && can("edit_calendars") && (
    <>
      <Button variant="default" leftSection={<Pencil size={14} />} onClick={() => setDrawer("edit")}>
        {t("edit")}
      </Button>
      <Button variant="default" leftSection={<FileUp size={14} />} onClick={() => setDrawer("import")}>
        {t("import")}
      </Button>
      <Button leftSection={<Plus size={15} />} onClick={() => setDrawer("day")}>
        {t("addDay")}
      </Button>
    </>
  );
  return (
    <>
      <PageHeader
        title={name}
        crumbs={[{ label: t("title"), href: paths.calendars }]}
        description={found?.description}
        actions={actions}
      />
      <Loaded query={query}>
        {({ calendar }) =>
          calendar ? (
            <>
              <Facts
                mb="md"
                facts={[
                  [t("weekend"), <Weekend key="weekend" calendar={calendar} />],
                  [t("holidays"), calendar.holidays],
                  [t("firstDay"), calendar.firstDay ?? t("noBound")],
                  [t("coversUntil"), <Reach key="reach" calendar={calendar} />],
                  [t("usedBy"), <Followers key="followers" calendar={calendar} />],
                ]}
              />
              <DayList calendar={calendar} />
            </>
          ) : (
            <EmptyState icon={SearchX} title={t("notFound")} />
          )
        }
      </Loaded>
      {drawer === "edit" && found && (
        <CalendarForm row={found} title={adminT("edit", { name })} onClose={onClose} />
      )}
      {drawer === "import" && <ImportDrawer calendar={name} onClose={onClose} />}
      {drawer === "day" && <DayForm calendar={name} title={t("addDay")} onClose={onClose} />}
    </>
  );
}
