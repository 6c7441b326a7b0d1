import { Paper } from "@mantine/core";
import dynamic from "next/dynamic";
import type { ReactNode } from "react";
import { LoadingState } from "@/ui/feedback.tsx";
import type { DocTexts } from "../docs/docs.tsx";

const Docs = dynamic(async () => (await import("../docs/docs.tsx")).Docs, {
  loading: () => <LoadingState />,
});

export function TaskDocs({ docs }: { docs: unknown }): ReactNode {
  return (
    <Paper withBorder>
      <Docs docs={docs as DocTexts} />
    </Paper>
  );
}
