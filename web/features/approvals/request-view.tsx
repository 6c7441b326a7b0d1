import { Stack, Text } from "@mantine/core";
import type { ReactNode } from "react";
import { type Fact, Facts } from "@/ui/facts.tsx";
import { Time } from "@/ui/time.tsx";
import { type Conf, jsonOf, type Param } from "../trigger/params.ts";
import { DecisionForm } from "./decision-form.tsx";
import { useT } from "./messages.ts";
import type { Approval } from "./query.ts";
import { ApprovalState } from "./state.tsx";

function answersOf({ form, answers }: Approval): Fact[] {
  const given = new Map(Object.entries((answers ?? {}) as Conf));
  return (form as Param[]).map(({ name, title }) => {
    const value = given.get(name);
    return [title ?? name, typeof value === "string" ? value : jsonOf(value)];
  });
}

/** What was asked, and then the form for whoever may decide, or what was decided. */
export function RequestView({
  approval,
  onDecided,
}: {
  approval: Approval;
  onDecided?: () => void;
}): ReactNode {
  const t = useT();
  const { state, role, body, deadline, decidedAt, mayDecide, problem } = approval;
  const isOpen = state === "pending";
  const facts: Fact[] = [
    [t("decision"), !isOpen && <ApprovalState state={state} />],
    [t("decidedBy"), approval.decidedBy],
    [t("decided"), decidedAt && <Time value={decidedAt} />],
    [t("role"), role],
    [t("asked"), <Time key="asked" value={approval.requestedAt} />],
    [t("deadline"), deadline && <Time value={deadline} />],
    [t("afterDeadline"), isOpen && deadline && t("onDeadline", { action: approval.onDeadline ?? "fail" })],
  ];
  const outcome: Fact[] = [...answersOf(approval), [t("comment"), approval.comment]];
  return (
    <Stack gap="sm">
      {body && <Text style={{ whiteSpace: "pre-wrap", overflowWrap: "anywhere" }}>{body}</Text>}
      <Facts facts={facts} />
      {outcome.some(([, value]) => Boolean(value)) && <Facts facts={outcome} />}
      {problem && <Text c="var(--warning)">{problem}</Text>}
      {mayDecide ? (
        <DecisionForm key={approval.tryNumber} approval={approval} onDecided={onDecided} />
      ) : (
        isOpen && <Text c="dimmed">{t("notYours", { role })}</Text>
      )}
    </Stack>
  );
}
