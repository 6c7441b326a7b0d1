import { Checkbox, Table } from "@mantine/core";
import { Lock } from "lucide-react";
import { type ReactNode, useState } from "react";
import { graphql, type ResultOf } from "@/data/graphql.ts";
import { useLoad } from "@/data/query.ts";
import { request } from "@/data/request.ts";
import { Loaded } from "@/ui/feedback.tsx";
import { Name, Tag } from "../admin/cells.tsx";
import { type DrawerProps, FormDrawer } from "../admin/form-drawer.tsx";
import { base64Of, type Upload, UploadInput, UploadPreview } from "../admin/upload.tsx";
import { useT } from "./messages.ts";

const ImportVariables = graphql(`
  mutation ImportVariables($filename: String!, $base64: String!, $skipExisting: Boolean, $dryRun: Boolean) {
    importVariables(filename: $filename, base64: $base64, skipExisting: $skipExisting, dryRun: $dryRun) {
      key
      outcome
      isSecret
    }
  }
`);

type Entries = NonNullable<ResultOf<typeof ImportVariables>["importVariables"]>;

/** The server reads the file, by the command line's rules. */
export function ImportDrawer(drawer: DrawerProps): ReactNode {
  const t = useT();
  const [chosen, setChosen] = useState<Upload>();
  const [skipExisting, setSkipExisting] = useState(false);

  async function send(dryRun: boolean): Promise<Entries> {
    const { file } = chosen!;
    const upload = { filename: file.name, base64: await base64Of(file), skipExisting, dryRun };
    return (await request(ImportVariables, upload)).importVariables ?? [];
  }

  const preview = useLoad(["import", chosen?.at, skipExisting], () => send(true), {
    enabled: Boolean(chosen),
    refreshMs: false,
  });
  const isReady =
    !preview.error && !preview.isOutdated && preview.data?.some(({ outcome }) => outcome !== "skipped");
  return (
    <FormDrawer
      {...drawer}
      onSave={() => send(false)}
      saveLabel={t("import")}
      isDisabled={!isReady}
      done={t("imported", { name: chosen?.file.name ?? "" })}
    >
      <UploadInput description={t("fileHint")} value={chosen} onChange={setChosen} />
      <Checkbox
        label={t("skipExisting")}
        checked={skipExisting}
        onChange={() => setSkipExisting(!skipExisting)}
      />
      {chosen && (
        <UploadPreview>
          <Loaded query={preview}>{(entries) => <Preview entries={entries} />}</Loaded>
        </UploadPreview>
      )}
    </FormDrawer>
  );
}

function Preview({ entries }: { entries: Entries }): ReactNode {
  const t = useT();
  const count = (wanted: string): number => entries.filter(({ outcome }) => outcome === wanted).length;
  return (
    <Table captionSide="top" verticalSpacing={5}>
      <Table.Caption ta="start" m="sm">
        {t("summary", { created: count("created"), replaced: count("replaced"), skipped: count("skipped") })}
      </Table.Caption>
      <Table.Tbody>
        {entries.map(({ key, outcome, isSecret }) => (
          <Table.Tr key={key}>
            <Table.Td>
              <Name name={key}>{isSecret && <Tag icon={Lock}>{t("secret")}</Tag>}</Name>
            </Table.Td>
            <Table.Td ta="end" c={outcome === "replaced" ? "var(--warning)" : "dimmed"}>
              {t("outcome", { outcome })}
            </Table.Td>
          </Table.Tr>
        ))}
      </Table.Tbody>
    </Table>
  );
}
