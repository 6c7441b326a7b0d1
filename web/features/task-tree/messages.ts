import { useCallback } from "react";
import { useStateName } from "@/ui/messages.ts";
import { defineMessages } from "@/ui/translate.ts";
import { byUrgency, type Tally } from "./states.ts";

export const useT = defineMessages({
  expandAll: ["Expand groups", "グループを展開"],
  collapseAll: ["Collapse groups", "グループを折りたたむ"],
  tasks: ["{count, plural, one {# task} other {# tasks}}", "{count, number} タスク"],
  items: ["{count, plural, one {# item} other {# items}}", "{count, number} 件"],
  mapped: ["mapped", "動的マッピング"],
  setup: ["setup", "セットアップ"],
  teardown: ["teardown", "ティアダウン"],
  noTasks: ["This DAG has no tasks", "この DAG にはタスクがありません"],
  searchTasks: ["Search tasks", "タスクを検索"],
  noMatch: ["No task matches", "一致するタスクはありません"],
});

/** As "Failed", or "Failed 1, Success 4" for many. */
export function useTallyInWords(): (tally: Tally) => string {
  const name = useStateName();
  return useCallback(
    ({ state, counts }) =>
      counts
        ? byUrgency.flatMap((one) => (counts.has(one) ? `${name(one)} ${counts.get(one)}` : [])).join(", ")
        : name(state),
    [name],
  );
}
