import { defineMessages } from "@/ui/translate.ts";

export const useT = defineMessages({
  task: ["Task {taskId}", "タスク {taskId}"],
  empty: ["This DAG has no docs", "この DAG にはドキュメントがありません"],
  emptyHint: [
    "Give the DAG or a task docMd, doc, docJson or docYaml.",
    "DAG またはタスクに docMd、doc、docJson、docYaml のいずれかを指定してください。",
  ],
  image: ["Image: {name}", "画像: {name}"],
});
