import type { AnyCallbackContext, ApprovalContext } from "../../index.ts";
import { escapeSlack } from "./markup.ts";

const [GREEN, RED, AMBER, GREY] = ["#2eb67d", "#e01e5a", "#ecb22e", "#8d8d8d"];
const OUTCOMES: Record<string, [color: string, phrase: string]> = {
  success: [GREEN, "succeeded"],
  failure: [RED, "failed"],
  retry: [AMBER, "failed, and will be tried again"],
  skip: [GREY, "was skipped"],
  sla_miss: [AMBER, "missed its SLA"],
  late: [AMBER, "is late"],
  approval: [AMBER, "waits for approval"],
};
/** Slack refuses a section of over 3,000 characters. */
const LONGEST_TEXT = 2900;

/** Slack reads no markup in a plain_text object. */
function plain(text: string): object {
  const escaped = escapeSlack(text);
  const cut = `${escaped.slice(0, LONGEST_TEXT).replace(/&\w*$|[\ud800-\udbff]$/, "")}…`;
  return { type: "plain_text", text: escaped.length > LONGEST_TEXT ? cut : escaped, emoji: false };
}

/** The coloured attachment that says how a task or a run ended. */
export function reportOn(context: AnyCallbackContext): object {
  const { dagId, runId, taskId, mapIndex, tryNumber, event, error, logUrl } = context;
  const [color, phrase] = OUTCOMES[event] ?? [GREY, event];
  const task = `${taskId}${mapIndex < 0 ? "" : `[${mapIndex}]`}`;
  const headline = `${taskId === null ? "DAG" : `Task ${task} of`} ${dagId} ${phrase}`;
  const detail = error ?? (context as Partial<ApprovalContext>).approval?.subject;
  const link = `<${escapeSlack(logUrl)}|${taskId === null ? "Open the run" : "Open the log"}>`;
  return {
    color,
    fallback: escapeSlack(headline),
    blocks: [
      { type: "section", text: plain(headline) },
      ...(detail ? [{ type: "section", text: plain(detail) }] : []),
      {
        type: "context",
        elements: [
          plain(`Run ${runId}${taskId === null ? "" : `, try ${tryNumber}`}`),
          { type: "mrkdwn", text: link },
        ],
      },
    ],
  };
}
