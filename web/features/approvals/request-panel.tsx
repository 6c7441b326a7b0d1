import { Box } from "@mantine/core";
import type { ReactNode } from "react";
import { lazy } from "@/ui/lazy.tsx";
import { Panel } from "@/ui/panel.tsx";
import type { Approval } from "./query.ts";
import { ApprovalState } from "./state.tsx";

const RequestView = lazy("RequestView", async () => (await import("./request-view.tsx")).RequestView);

/** For the page of the task that asked. */
export function RequestPanel({ approval }: { approval: Approval }): ReactNode {
  return (
    <Box mb="sm">
      <Panel
        title={approval.subject}
        aside={approval.state === "pending" && <ApprovalState state="pending" />}
      >
        <Box p="md">
          <RequestView approval={approval} />
        </Box>
      </Panel>
    </Box>
  );
}
