import { Checkbox, Select, SimpleGrid, Table, TextInput } from "@mantine/core";
import { useDebouncedValue } from "@mantine/hooks";
import { type ReactNode, useState } from "react";
import { graphql, type ResultOf } from "@/data/graphql.ts";
import { useLoad } from "@/data/query.ts";
import { request } from "@/data/request.ts";
import { Loaded } from "@/ui/feedback.tsx";
import { Tag } from "../admin/cells.tsx";
import { nameInput, useFields } from "../admin/fields.ts";
import { FormDrawer } from "../admin/form-drawer.tsx";
import { base64Of, type Upload, UploadInput, UploadPreview } from "../admin/upload.tsx";
import { Day } from "./cells.tsx";
import { useT } from "./messages.ts";

const ImportFile = graphql(`
  mutation ImportCalendarFile(
    $name: String!
    $base64: String!
    $encoding: String
    $dateOrder: DateOrder
    $dateColumn: String
    $untilYear: Int
    $replace: Boolean
    $dryRun: Boolean
  ) {
    importCalendarFile(
      name: $name
      base64: $base64
      encoding: $encoding
      dateOrder: $dateOrder
      dateColumn: $dateColumn
      untilYear: $untilYear
      replace: $replace
      dryRun: $dryRun
    ) {
      remarks
      days {
        day
        name
        isBusinessDay
      }
    }
  }
`);

type Imported = ResultOf<typeof ImportFile>["importCalendarFile"];

const encodings = [
  "UTF-8",
  "Shift_JIS",
  "EUC-JP",
  "UTF-16LE",
  "Windows-1252",
  "Windows-1250",
  "Windows-1251",
  "GB18030",
  "Big5",
  "EUC-KR",
];
const orders = ["dmy", "mdy", "ymd"] as const;
const mostShown = 100;

/** The server reads the file, by the command line's rules. Without a calendar, it asks for a name. */
export function ImportDrawer({ calendar, onClose }: { calendar?: string; onClose: () => void }): ReactNode {
  const t = useT();
  const [upload, setUpload] = useState<Upload>();
  const { values, text, flag, set } = useFields({
    name: calendar ?? "",
    encoding: "UTF-8",
    dateOrder: "file",
    dateColumn: "",
    untilYear: "",
    replace: false,
  });
  const [settled] = useDebouncedValue(values, 250);

  async function send(options: typeof values, dryRun: boolean): Promise<Imported> {
    const { importCalendarFile } = await request(ImportFile, {
      // A file can be previewed before its calendar is named.
      name: options.name.trim() || (dryRun ? "preview" : ""),
      base64: await base64Of(upload!.file),
      encoding: options.encoding,
      dateOrder: orders.find((order) => order === options.dateOrder),
      dateColumn: options.dateColumn.trim() || undefined,
      untilYear: Number(options.untilYear) || undefined,
      replace: options.replace,
      dryRun,
    });
    return importCalendarFile;
  }

  const preview = useLoad(["calendar import", upload?.at, settled], () => send(settled, true), {
    enabled: Boolean(upload),
    refreshMs: false,
  });
  return (
    <FormDrawer
      title={t("importTitle")}
      onClose={onClose}
      onSave={() => send(values, false)}
      saveLabel={t("import")}
      isDisabled={Boolean(preview.error) || preview.isOutdated || !preview.data || settled !== values}
      done={t("imported", { file: upload?.file.name ?? "", name: values.name.trim() })}
    >
      <TextInput
        label={t("calendar")}
        description={!calendar && t("calendarHint")}
        {...nameInput(calendar)}
        {...text("name")}
      />
      <UploadInput description={t("fileHint")} value={upload} onChange={setUpload} />
      <SimpleGrid cols={2} spacing="sm" style={{ alignItems: "end" }}>
        <Select
          label={t("encoding")}
          allowDeselect={false}
          data={encodings}
          value={values.encoding}
          onChange={(encoding) => set({ encoding: encoding! })}
        />
        <Select
          label={t("dateOrder")}
          allowDeselect={false}
          data={["file", ...orders].map((order) => ({ value: order, label: t("order", { order }) }))}
          value={values.dateOrder}
          onChange={(dateOrder) => set({ dateOrder: dateOrder! })}
        />
        <TextInput label={t("dateColumn")} description={t("dateColumnHint")} {...text("dateColumn")} />
        <TextInput
          type="number"
          label={t("untilYear")}
          description={t("untilYearHint")}
          {...text("untilYear")}
        />
      </SimpleGrid>
      <Checkbox label={t("replace")} {...flag("replace")} />
      {upload && (
        <UploadPreview>
          <Loaded query={preview}>{(imported) => imported && <Preview {...imported} />}</Loaded>
        </UploadPreview>
      )}
    </FormDrawer>
  );
}

function Preview({ days, remarks }: NonNullable<Imported>): ReactNode {
  const t = useT();
  return (
    <Table captionSide="top" verticalSpacing={5}>
      <Table.Caption ta="start" m="sm">
        {t("summary", { count: days.length, first: days[0]?.day ?? "", last: days.at(-1)?.day ?? "" })}
        {[...remarks, ...(days.length > mostShown ? [t("lastShown", { count: mostShown })] : [])].map(
          (remark) => (
            <div key={remark}>{remark}</div>
          ),
        )}
      </Table.Caption>
      <Table.Tbody>
        {days.slice(-mostShown).map(({ day, name, isBusinessDay }) => (
          <Table.Tr key={day}>
            <Table.Td w={1}>
              <Day day={day} />
            </Table.Td>
            <Table.Td style={{ overflowWrap: "anywhere" }}>
              {name} {isBusinessDay && <Tag>{t("worked")}</Tag>}
            </Table.Td>
          </Table.Tr>
        ))}
      </Table.Tbody>
    </Table>
  );
}
