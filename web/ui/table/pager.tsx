import { ActionIcon, Group, Text } from "@mantine/core";
import { ChevronLeft, ChevronRight } from "lucide-react";
import type { ReactNode } from "react";
import { useT } from "../messages.ts";
import type { ListControls } from "./use-list.ts";

export interface PageInfo {
  hasNextPage: boolean;
  hasPreviousPage: boolean;
  startCursor: string | null;
  endCursor: string | null;
}

interface Props {
  pageInfo: PageInfo;
  totalCount?: number;
  list: Pick<ListControls<string>, "turnTo" | "direction">;
}

export function Pager({ pageInfo, totalCount, list: { turnTo, direction } }: Props): ReactNode {
  const t = useT();
  // The API looks only the way that it pages. The other way is where we came from.
  const hasPrevious = pageInfo.hasPreviousPage || direction === "after";
  const hasNext = pageInfo.hasNextPage || direction === "before";
  if (totalCount === undefined && !hasPrevious && !hasNext) return null;
  return (
    <Group justify="space-between" px="sm" py={6} mih={40} style={{ borderTop: "1px solid var(--line)" }}>
      <Text size="xs" c="dimmed">
        {totalCount !== undefined && t("total", { count: totalCount })}
      </Text>
      {(hasPrevious || hasNext) && (
        <Group gap={6}>
          <ActionIcon
            variant="default"
            aria-label={t("previousPage")}
            disabled={!hasPrevious}
            onClick={() => turnTo({ before: pageInfo.startCursor })}
          >
            <ChevronLeft size={16} />
          </ActionIcon>
          <ActionIcon
            variant="default"
            aria-label={t("nextPage")}
            disabled={!hasNext}
            onClick={() => turnTo({ after: pageInfo.endCursor })}
          >
            <ChevronRight size={16} />
          </ActionIcon>
        </Group>
      )}
    </Group>
  );
}
