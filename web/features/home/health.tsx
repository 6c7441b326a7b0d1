import { Group, SimpleGrid, Text } from "@mantine/core";
import { CircleCheck, OctagonAlert, TriangleAlert } from "lucide-react";
import type { ReactNode } from "react";
import { useQuery } from "@/data/query.ts";
import { Loaded } from "@/ui/feedback.tsx";
import { Panel } from "@/ui/panel.tsx";
import { useT } from "./messages.ts";
import { Health } from "./queries.ts";
import { Row, Rows } from "./rows.tsx";

const stopped = <OctagonAlert size={16} color="var(--state-failed)" />;
const troubled = <TriangleAlert size={16} color="var(--warning)" />;
const well = <CircleCheck size={16} color="var(--state-success)" />;

function Figure({ label, children }: { label: string; children: ReactNode }): ReactNode {
  return (
    <div>
      <Text size="xs" c="dimmed">
        {label}
      </Text>
      <Group gap={6} mt={2} fw={550} wrap="nowrap">
        {children}
      </Group>
    </div>
  );
}

export function HealthPanel(): ReactNode {
  const t = useT();
  // Its checks read the catalogue and sample the logs, and what they find takes many seconds to come about.
  const query = useQuery(Health, {}, { refreshMs: 3000 });
  return (
    <Panel title={t("health")}>
      <Loaded query={query}>
        {({ workers, health }) => {
          const processes = workers?.nodes ?? [];
          const sum = (field: "slots" | "runningTasks"): number =>
            processes.reduce((total, each) => total + (each[field] ?? 0), 0);
          return (
            <>
              <SimpleGrid cols={3} spacing="xs" px="md" py="sm">
                {(["scheduler", "worker"] as const).map((role) => {
                  const count = processes.filter((each) => each.role === role).length;
                  return (
                    <Figure key={role} label={t(`${role}s`)}>
                      {count > 0 ? well : stopped}
                      {t("alive", { count })}
                    </Figure>
                  );
                })}
                <Figure label={t("slots")}>
                  {sum("runningTasks")} / {sum("slots")}
                </Figure>
              </SimpleGrid>
              <Rows of={health}>
                {({ problem, subject, detail, remedy, stopsWork }) => (
                  <Row
                    mark={stopsWork ? stopped : troubled}
                    title={t("problem", { kind: problem })}
                    part={problem.startsWith("no_") ? null : subject}
                  >
                    <div lang="en">{detail}</div>
                    <Text lang="en" size="xs" c="var(--mantine-color-text)">
                      {remedy}
                    </Text>
                  </Row>
                )}
              </Rows>
            </>
          );
        }}
      </Loaded>
    </Panel>
  );
}
