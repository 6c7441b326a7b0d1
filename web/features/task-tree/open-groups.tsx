import { Button } from "@mantine/core";
import { ChevronsDownUp, ChevronsUpDown } from "lucide-react";
import { parseAsArrayOf, parseAsString, parseAsStringLiteral, useQueryStates } from "nuqs";
import { type ReactNode, useMemo } from "react";
import { useT } from "./messages.ts";
import type { Structure } from "./structure.ts";

export interface OpenGroups {
  isOpen: (groupId: string) => boolean;
  toggle: (groupId: string) => void;
  setAll: (isOpen: boolean) => void;
}

const parameters = {
  groups: parseAsStringLiteral(["open", "closed"]),
  except: parseAsArrayOf(parseAsString),
};
const mostTasksOpen = 40;

/** Kept in the address. A small DAG's groups start open, and a large one's closed. */
export function useOpenGroups({ tasks }: Structure): OpenGroups {
  const [{ groups, except }, set] = useQueryStates(parameters);
  const areOpen = groups ? groups === "open" : tasks.length <= mostTasksOpen;
  return useMemo(() => {
    const others = new Set(except);
    return {
      isOpen: (groupId) => areOpen !== others.has(groupId),
      toggle(groupId) {
        const next = others.has(groupId) ? [...others].filter((id) => id !== groupId) : [...others, groupId];
        void set({ except: next.length > 0 ? next : null });
      },
      setAll: (isOpen) => void set({ groups: isOpen ? "open" : "closed", except: null }),
    };
  }, [areOpen, except, set]);
}

export function FoldButton({ structure, open }: { structure: Structure; open: OpenGroups }): ReactNode {
  const t = useT();
  if (structure.groups.length === 0) return null;
  const areOpen = structure.groups.every(({ groupId }) => open.isOpen(groupId));
  const Icon = areOpen ? ChevronsDownUp : ChevronsUpDown;
  return (
    <Button
      size="xs"
      variant="default"
      leftSection={<Icon size={13} />}
      onClick={() => open.setAll(!areOpen)}
    >
      {t(areOpen ? "collapseAll" : "expandAll")}
    </Button>
  );
}
