import { Group, Paper, Select } from "@mantine/core";
import { FileCode } from "lucide-react";
import { parseAsInteger, parseAsString, useQueryStates } from "nuqs";
import { type ReactNode, useMemo } from "react";
import { graphql } from "@/data/graphql.ts";
import { useQuery } from "@/data/query.ts";
import { EmptyState, Loaded } from "@/ui/feedback.tsx";
import { Panel } from "@/ui/panel.tsx";
import { usePreferences } from "@/ui/preferences.tsx";
import { formatTime } from "@/ui/time.tsx";
import type { VersionIds } from "../task-tree/structure.ts";
import { Changes } from "./changes.tsx";
import { extensionOf, highlight } from "./highlight.tsx";
import { Listing } from "./listing.tsx";
import { useT } from "./messages.ts";

const Versions = graphql(`
  query Versions($dagId: String!, $dagVersion: Int!) {
    dagVersions(filter: { dagId: { equalTo: $dagId } }, first: 200) {
      nodes {
        dagVersion
        isCurrent
        createdAt
      }
    }
    dagVersion(dagId: $dagId, dagVersion: $dagVersion) {
      dagVersion
      isCurrent
      createdAt
      filename
      line
      sources(first: 1000) {
        nodes {
          filename
        }
      }
    }
  }
`);
const Source = graphql(`
  query Source($dagId: String!, $dagVersion: Int!, $filename: String!) {
    dagSource(dagId: $dagId, dagVersion: $dagVersion, filename: $filename) {
      source
    }
  }
`);

const parameters = { version: parseAsInteger, compare: parseAsInteger, file: parseAsString };

/** It starts at the given version: the DAG's current one, or the one that a run ran. */
export function SourceTab({ dagId, dagVersion: initial }: VersionIds): ReactNode {
  const t = useT();
  const { zone } = usePreferences();
  const [{ version: chosen, compare, file }, choose] = useQueryStates(parameters);
  const query = useQuery(Versions, { dagId, dagVersion: chosen ?? initial });
  return (
    <Loaded query={query}>
      {({ dagVersions, dagVersion: version }) => {
        const known = [...(dagVersions?.nodes ?? []), ...(version ? [version] : [])];
        const choices = [...new Map(known.map((one) => [one.dagVersion, one])).values()].map((one) => ({
          value: one.dagVersion,
          label: t("versionName", {
            number: one.dagVersion,
            isCurrent: String(one.isCurrent),
            date: formatTime(one.createdAt, zone).slice(0, 16),
          }),
        }));
        const dagVersion = version?.dagVersion ?? 0;
        const filenames = version?.sources.nodes.map((source) => source.filename) ?? [];
        const filename = filenames.find((name) => name === file) ?? version?.filename ?? "";
        const other = version && compare !== dagVersion ? compare : null;
        return (
          <>
            <Group gap="xs" mb="sm">
              <Select
                size="xs"
                w={280}
                allowDeselect={false}
                aria-label={t("version")}
                data={choices}
                value={dagVersion}
                onChange={(picked) => void choose({ version: picked })}
              />
              {choices.length > 1 && (
                <Select
                  size="xs"
                  w={280}
                  clearable
                  aria-label={t("compare")}
                  placeholder={t("compare")}
                  data={choices.filter(({ value }) => value !== dagVersion)}
                  value={other}
                  onChange={(picked) => void choose({ compare: picked })}
                />
              )}
              {other === null && filenames.length > 1 && (
                <Select
                  size="xs"
                  w={280}
                  allowDeselect={false}
                  aria-label={t("file")}
                  leftSection={<FileCode size={13} />}
                  data={filenames}
                  value={filename}
                  onChange={(picked) => void choose({ file: picked })}
                />
              )}
            </Group>
            {other !== null ? (
              <Changes dagId={dagId} from={Math.min(other, dagVersion)} to={Math.max(other, dagVersion)} />
            ) : filenames.length > 0 ? (
              <File
                key={`${dagVersion} ${filename}`}
                ids={{ dagId, dagVersion, filename }}
                markedLine={filename === version?.filename ? version.line : null}
              />
            ) : (
              <Paper withBorder>
                <EmptyState title={t("missing")}>{version && t("missingHint")}</EmptyState>
              </Paper>
            )}
          </>
        );
      }}
    </Loaded>
  );
}

function File({
  ids,
  markedLine,
}: {
  ids: VersionIds & { filename: string };
  markedLine: number | null;
}): ReactNode {
  const t = useT();
  const { filename } = ids;
  const query = useQuery(Source, ids, { refreshMs: false });
  const source = query.data?.dagSource?.source;
  const listing = useMemo(() => {
    const lines = highlight(source?.replace(/\r?\n$/, "") ?? "", extensionOf(filename)).map(
      (tokens, position) => ({
        tokens,
        numbers: [position + 1],
        isMarked: position + 1 === markedLine,
      }),
    );
    return <Listing label={filename} lines={lines} />;
  }, [source, filename, markedLine]);
  return (
    <Panel title={filename}>
      <Loaded query={query}>{() => (source === null ? <EmptyState title={t("binary")} /> : listing)}</Loaded>
    </Panel>
  );
}
