// Loaded by the child process that evaluates a DAG with a custom timetable.
import type { DagDefinition } from "../../sdk/definition.ts";
import { customTimetableOf } from "../../sdk/schedule.ts";
import { customTimeline } from "../timetables/custom.ts";
import { answer, type Question } from "./questions.ts";

export async function answerInChild(definition: DagDefinition, question: Question): Promise<unknown> {
  const timetable = customTimetableOf(definition.options.schedule);
  if (!timetable) throw new Error("The DAG had a custom timetable when it was stored, but has none now.");
  return answer(customTimeline(timetable, question.schedule.timezone), question);
}
