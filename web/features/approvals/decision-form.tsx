import { Button, Group, Stack, Text, Textarea } from "@mantine/core";
import { Check, X } from "lucide-react";
import { type ReactNode, useState } from "react";
import { graphql } from "@/data/graphql.ts";
import { useAction } from "@/data/mutation.ts";
import { request } from "@/data/request.ts";
import { showSuccess } from "@/ui/feedback.tsx";
import { ParamFields, useParamForm } from "../trigger/param-form.tsx";
import { defaultsOf, type Param } from "../trigger/params.ts";
import { refusalOf } from "../trigger/refusal.ts";
import { useT } from "./messages.ts";
import type { Approval } from "./query.ts";

const Approve = graphql(`
  mutation Approve(
    $dagId: String!
    $runId: String!
    $taskId: String!
    $mapIndex: Int!
    $tryNumber: Int!
    $answers: JSON!
    $comment: String
  ) {
    approve(
      dagId: $dagId
      runId: $runId
      taskId: $taskId
      mapIndex: $mapIndex
      tryNumber: $tryNumber
      answers: $answers
      comment: $comment
    )
  }
`);

const Reject = graphql(`
  mutation Reject(
    $dagId: String!
    $runId: String!
    $taskId: String!
    $mapIndex: Int!
    $tryNumber: Int!
    $comment: String
  ) {
    reject(
      dagId: $dagId
      runId: $runId
      taskId: $taskId
      mapIndex: $mapIndex
      tryNumber: $tryNumber
      comment: $comment
    )
  }
`);

export function DecisionForm({
  approval,
  onDecided,
}: {
  approval: Approval;
  onDecided?: () => void;
}): ReactNode {
  const t = useT();
  const { dagId, runId, taskId, mapIndex, tryNumber, subject } = approval;
  const params = approval.form as Param[];
  const [form, element] = useParamForm<HTMLDivElement>(params, defaultsOf(params));
  const [comment, setComment] = useState("");
  const decide = useAction(async (verdict: "approve" | "reject") => {
    // With the try, a request that was made anew meanwhile isn't decided unread.
    const decision = { dagId, runId, taskId, mapIndex, tryNumber, comment: comment.trim() || null };
    try {
      await (verdict === "approve"
        ? request(Approve, { ...decision, answers: form.input.conf })
        : request(Reject, decision));
    } catch (error) {
      const refusal = refusalOf(error as Error, params);
      if (!refusal.param) throw error;
      return form.refuse(refusal);
    }
    showSuccess(t("done", { verdict, subject }));
    onDecided?.();
  });
  const busyWith = decide.isPending ? decide.variables : undefined;

  // It is no <form>, so that Enter in a field decides nothing.
  return (
    <Stack ref={element} gap="sm" maw={560}>
      <ParamFields form={form} />
      <Textarea
        label={t("comment")}
        autosize
        maxRows={8}
        value={comment}
        onChange={(event) => setComment(event.currentTarget.value)}
      />
      <Group gap="xs">
        <Button
          leftSection={<Check size={14} />}
          loading={busyWith === "approve"}
          disabled={busyWith === "reject"}
          onClick={() => (form.isComplete ? decide.mutate("approve") : form.refuse())}
        >
          {t("approve")}
        </Button>
        <Button
          variant="default"
          leftSection={<X size={14} color="var(--state-failed)" />}
          loading={busyWith === "reject"}
          disabled={busyWith === "approve"}
          onClick={() => decide.mutate("reject")}
        >
          {t("reject")}
        </Button>
        <Text size="xs" c="dimmed">
          {t("onReject", { action: approval.onReject })}
        </Text>
      </Group>
    </Stack>
  );
}
