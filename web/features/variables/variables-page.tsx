"use client";
import { Button } from "@mantine/core";
import { Braces, Lock, Upload } from "lucide-react";
import { type ReactNode, useState } from "react";
import { graphql, type ResultOf } from "@/data/graphql.ts";
import { pageOf } from "@/data/paging.ts";
import { useQuery } from "@/data/query.ts";
import { request } from "@/data/request.ts";
import { searchFilter, useSearch } from "@/ui/table/search.ts";
import { useList } from "@/ui/table/use-list.ts";
import { Name, Snippet, Tag } from "../admin/cells.tsx";
import { EntryList } from "../admin/entry-list.tsx";
import { useT } from "./messages.ts";
import { ImportDrawer } from "./import-drawer.tsx";
import { VariableForm } from "./variable-form.tsx";

const Variables = graphql(
  pageOf("variables", "Variable", "totalCount nodes { key value description isSecret }"),
);

export type Variable = NonNullable<ResultOf<typeof Variables>["variables"]>["nodes"][number];

const DeleteVariable = graphql(`
  mutation DeleteVariable($key: String!) {
    deleteVariable(key: $key)
  }
`);

export function VariablesPage(): ReactNode {
  const t = useT();
  const [isImporting, setImporting] = useState(false);
  const list = useList({ filters: searchFilter, sorts: ["KEY"], defaultOrder: "KEY_ASC" });
  const filter = useSearch(list.filters.search, ["key", "description"]);
  return (
    <>
      <EntryList
        label={t("title")}
        about={t("about")}
        empty={t("empty")}
        icon={Braces}
        toRead="read_variables"
        toChange="edit_variables"
        list={list}
        query={useQuery(Variables, { filter, ...list.page })}
        connection={(data) => data.variables}
        rowKey={(variable: Variable) => variable.key}
        columns={[
          {
            header: t("key"),
            sort: "KEY",
            cell: ({ key, description }) => <Name name={key} detail={description} />,
          },
          {
            header: t("value"),
            cell: ({ isSecret, value }) =>
              isSecret ? <Tag icon={Lock}>{t("secret")}</Tag> : <Snippet text={value} />,
          },
        ]}
        form={{ component: VariableForm, createLabel: t("create") }}
        removal={({ key }) => ({ warning: t("warning"), act: () => request(DeleteVariable, { key }) })}
        headerActions={
          <Button variant="default" leftSection={<Upload size={14} />} onClick={() => setImporting(true)}>
            {t("import")}
          </Button>
        }
      />
      {isImporting && <ImportDrawer title={t("importTitle")} onClose={() => setImporting(false)} />}
    </>
  );
}
