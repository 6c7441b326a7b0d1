import { expect } from "vitest";

/** Moments, ids and places of the recording, and what docs/rest.md lists as different. */
const differing = new RegExp(
  `^(detail|id|pid|(host|unix)name|(relative_)?fileloc|file_token|last_parsed_time|latest_.*|(queued|created)_at|.*_when|timestamp|duration|run_after` +
    `|last_scheduling_decision|triggering_user_name|max_active_tasks|operator(_name)?|class_ref|ui_.*|weight_rule` +
    `|template_fields|params|rendered_fields|triggerer|dag_processor)$`,
);

export function expectAsRecorded(actual: any, recorded: any, where: string) {
  if (typeof recorded === "string" && /^\d{4}-.*T/.test(recorded)) {
    return expect.soft(Date.parse(actual), where).toBe(Date.parse(recorded));
  }
  if (typeof recorded !== "object" || recorded === null) return expect.soft(actual, where).toBe(recorded);
  if (Array.isArray(recorded)) expect(actual, where).toHaveLength(recorded.length);
  for (const [name, value] of Object.entries(recorded)) {
    expect(actual, where).toHaveProperty([name]);
    const isOwn =
      differing.test(name) ||
      (/_date$/.test(name) && name !== "logical_date" && value !== null) ||
      (name === "priority_weight" && "weight_rule" in recorded) ||
      (name === "is_encrypted" && recorded.value !== "***") ||
      (recorded.name === "default_pool" && value === 128);
    if (!isOwn) expectAsRecorded(actual[name], value, `${where}.${name}`);
  }
}
