import { Button, TextInput } from "@mantine/core";
import { DateTime } from "luxon";
import { type ReactNode, useState } from "react";
import { graphql } from "@/data/graphql.ts";
import { useAction } from "@/data/mutation.ts";
import { request } from "@/data/request.ts";
import { useCan } from "@/data/session.ts";
import { ConfirmDialog } from "@/ui/confirm-dialog.tsx";
import { showSuccess } from "@/ui/feedback.tsx";
import { usePreferences } from "@/ui/preferences.tsx";
import { useT } from "./messages.ts";

const PlanAhead = graphql(`
  mutation PlanAhead($dagId: String!, $until: String!) {
    planAhead(dagId: $dagId, until: $until)
  }
`);

export function PlanAheadButton({ dagId }: { dagId: string }): ReactNode {
  const t = useT();
  const can = useCan();
  const { zone } = usePreferences();
  const [day, setDay] = useState<string>();
  const until = DateTime.fromISO(day ?? "", { zone })
    .endOf("day")
    .toISO();
  const plan = useAction(async () => {
    const { planAhead } = await request(PlanAhead, { dagId, until: until! });
    showSuccess(t("aheadDone", { isThere: String(planAhead) }));
  });
  if (!can("operate_dags", dagId)) return null;
  return (
    <>
      <Button
        size="compact-sm"
        variant="default"
        onClick={() => setDay(DateTime.now().plus({ months: 3 }).toISODate())}
      >
        {t("ahead")}
      </Button>
      {day !== undefined && (
        <ConfirmDialog
          title={t("ahead")}
          confirmLabel={t("aheadVerb")}
          isDisabled={!until}
          onConfirm={plan.mutateAsync}
          onClose={() => setDay(undefined)}
        >
          {t("aheadAbout")}
          <TextInput
            type="date"
            label={t("until")}
            mt="sm"
            maw={240}
            data-autofocus
            value={day}
            onChange={(event) => setDay(event.currentTarget.value)}
          />
        </ConfirmDialog>
      )}
    </>
  );
}
