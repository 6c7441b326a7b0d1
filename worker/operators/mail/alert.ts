import type { CallbackContext } from "../../index.ts";
import { mailHook } from "./hook.ts";
import { escapeHtml } from "./html.ts";
import type { Addresses } from "./types.ts";

/** The mail that a task's `email` option sends. */
export async function sendAlert(to: Addresses, context: CallbackContext): Promise<void> {
  const { dagId, runId, taskId, mapIndex, tryNumber, event, error, logUrl } = context;
  const task = `${taskId}${mapIndex < 0 ? "" : `[${mapIndex}]`}`;
  const headline = `Task ${task} of ${dagId} failed${event === "retry" ? ", and will be tried again" : ""}`;
  const facts = `Run ${runId}, try ${tryNumber}, logical date ${context.logicalDate.toISO()}`;
  const hook = await mailHook();
  await hook.send({
    to,
    subject: `[Millrace] ${headline}`,
    textContent: [headline, facts, error, `The log: ${logUrl}`].filter(Boolean).join("\n\n"),
    htmlContent:
      `<h3>${escapeHtml(headline)}</h3><p>${escapeHtml(facts)}</p>` +
      `<pre style="white-space: pre-wrap">${escapeHtml(error ?? "")}</pre>` +
      `<p><a href="${escapeHtml(logUrl)}">Open the log</a></p>`,
    // Keeps out-of-office replies away.
    customHeaders: { "Auto-Submitted": "auto-generated" },
  });
}
