import { Paper, Stack, Text } from "@mantine/core";
import { structuredPatch } from "diff";
import { Equal } from "lucide-react";
import { type ReactNode, useMemo } from "react";
import { graphql } from "@/data/graphql.ts";
import { useLoad } from "@/data/query.ts";
import { allPages, request } from "@/data/request.ts";
import { EmptyState, Loaded } from "@/ui/feedback.tsx";
import { Panel } from "@/ui/panel.tsx";
import { extensionOf, highlight, linesOf } from "./highlight.tsx";
import { type Line, Listing } from "./listing.tsx";
import { useT } from "./messages.ts";

const Sources = graphql(`
  query Sources($dagId: String!, $versions: [Int!]!, $after: Cursor) {
    dagSources(filter: { dagId: { equalTo: $dagId }, dagVersion: { in: $versions } }, after: $after) {
      nodes {
        dagVersion
        filename
        source
        bytes
      }
      pageInfo {
        hasNextPage
        endCursor
      }
    }
  }
`);

interface File {
  source: string | null;
  bytes: number;
}

interface Change {
  filename: string;
  before?: File;
  after?: File;
}

async function loadChanges(dagId: string, from: number, to: number): Promise<Change[] | null> {
  const versions = [from, to];
  const files = await allPages(
    async (after) => (await request(Sources, { dagId, versions, after })).dagSources,
  );
  if (files.length === 0) return null;
  return [...Map.groupBy(files, ({ filename }) => filename)]
    .map(([filename, both]) => ({
      filename,
      before: both.find(({ dagVersion }) => dagVersion === from),
      after: both.find(({ dagVersion }) => dagVersion === to),
    }))
    .filter(({ before, after }) => before?.source !== after?.source || before?.bytes !== after?.bytes);
}

/** What changed between two versions, file by file. */
export function Changes({ dagId, from, to }: { dagId: string; from: number; to: number }): ReactNode {
  const t = useT();
  const query = useLoad(["changes", dagId, from, to], () => loadChanges(dagId, from, to), {
    refreshMs: false,
  });
  return (
    <Loaded query={query}>
      {(changes) =>
        changes?.length ? (
          <Stack gap="sm">
            <Text c="dimmed">{t("changes", { from, to })}</Text>
            {changes.map((change) => (
              <FileChange key={change.filename} change={change} />
            ))}
          </Stack>
        ) : (
          <Paper withBorder>
            {changes ? (
              <EmptyState icon={Equal} title={t("same")} />
            ) : (
              <EmptyState title={t("missing")}>{t("missingHint")}</EmptyState>
            )}
          </Paper>
        )
      }
    </Loaded>
  );
}

/** Undefined if finding the differences takes too long. Line endings don't count. */
function diffOf({ filename, before, after }: Change): Line[] | undefined {
  const [old = "", next = ""] = [before, after].map((file) => linesOf(file?.source ?? "").join("\n"));
  const patch = structuredPatch("", "", old, next, "", "", { context: 4, timeout: 1000 });
  const [oldTokens, newTokens] = [old, next].map((text) => highlight(text, extensionOf(filename)));
  return patch?.hunks.flatMap(({ oldStart, newStart, lines }, hunk) => {
    let [oldNumber, newNumber] = [oldStart, newStart];
    return lines
      .filter((line) => !line.startsWith("\\"))
      .map((line, position): Line => {
        const sign = line[0] as Line["sign"];
        const was = sign === "+" ? undefined : oldNumber++;
        const is = sign === "-" ? undefined : newNumber++;
        const tokens = is ? newTokens![is - 1] : oldTokens![was! - 1];
        return { sign, tokens, numbers: [was, is], isAfterGap: hunk > 0 && position === 0 };
      });
  });
}

function FileChange({ change }: { change: Change }): ReactNode {
  const t = useT();
  const { filename, before, after } = change;
  const lines = useMemo(() => diffOf(change), [change]);
  const isBinary = before?.source === null || after?.source === null;
  const amount = (sign: string): number => lines?.filter((line) => line.sign === sign).length ?? 0;
  const summary = !before
    ? t("added")
    : !after
      ? t("removed")
      : !isBinary && `+${amount("+")} −${amount("-")}`;
  return (
    <Panel title={filename} aside={<Text c="dimmed">{summary}</Text>}>
      {lines && !isBinary ? (
        <Listing label={filename} lines={lines} />
      ) : (
        <EmptyState title={t(isBinary ? "binary" : "tooDifferent")} />
      )}
    </Panel>
  );
}
