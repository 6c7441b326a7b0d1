import type { Db } from "../../../db/client/connect.ts";
import { type ChildCall, evaluateInChild } from "../../loader/evaluate-in-child.ts";
import { LoadError } from "../../loader/problem.ts";
import { builtInCalendar } from "../timetables/calendar.ts";
import { storableMessage } from "./extend.ts";
import { type Answer, answer, type Question, type Topic } from "./questions.ts";

export interface PlanContext extends Pick<
  ChildCall,
  "cacheFolder" | "projectFolder" | "timeoutSeconds" | "signal"
> {
  db: Db;
}

export type Reply<T extends Topic> =
  { answer: Answer<T>; error?: undefined } | { answer?: undefined; error: string };

/** Asks a version's timetable. Its failure is part of the reply, to be shown in SQL. */
export async function askTimetable<T extends Topic>(
  context: PlanContext,
  versionKey: number,
  question: Question<T>,
): Promise<Reply<T>> {
  const isCustom = question.schedule.timetable?.kind === "custom";
  try {
    if (!isCustom) return { answer: await answer(builtInCalendar(question.schedule), question) };
    const module = new URL("./in-child.ts", import.meta.url);
    const call = { ...context, versionKey, module, exportName: "answerInChild", argument: question };
    return { answer: (await evaluateInChild(call)) as Answer<T> };
  } catch (error) {
    // Neither a stop nor a database fault is the timetable's doing: the job is tried again.
    if (context.signal?.aborted || (isCustom && !(error instanceof LoadError))) throw error;
    return { error: storableMessage(error) };
  }
}
