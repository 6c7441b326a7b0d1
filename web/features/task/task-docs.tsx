import { Paper } from "@mantine/core";
import type { ReactNode } from "react";
import { lazy } from "@/ui/lazy.tsx";
import type { DocTexts } from "../docs/docs.tsx";

const Docs = lazy("Docs", async () => (await import("../docs/docs.tsx")).Docs);

export function TaskDocs({ docs }: { docs: unknown }): ReactNode {
  return (
    <Paper withBorder>
      <Docs docs={docs as DocTexts} />
    </Paper>
  );
}
