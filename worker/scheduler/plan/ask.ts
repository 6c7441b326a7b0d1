import type { Db } from "../../../db/client/connect.ts";
import { type ChildCall, evaluateInChild } from "../../loader/evaluate-in-child.ts";
import { LoadError } from "../../loader/problem.ts";
import { businessFirings } from "../timetables/business.ts";
import { builtInTimeline, type Timeline } from "../timetables/timeline.ts";
import { type CalendarReader, calendarReader, ReadFault } from "./business-days.ts";
import { continueFirings } from "./continue-firings.ts";
import { type ExtensionRequest, storableMessage } from "./extend.ts";
import { type Answer, answer, type Question, type Topic } from "./questions.ts";

export interface PlanContext extends Pick<
  ChildCall,
  "cacheFolder" | "projectFolder" | "timeoutSeconds" | "signal"
> {
  db: Db;
}

export type Reply<T extends Topic> =
  { answer: Answer<T>; error?: undefined } | { answer?: undefined; error: string };

async function timelineFor({ topic, schedule, details }: Question, read: CalendarReader): Promise<Timeline> {
  const { timetable, timezone } = schedule;
  if (timetable?.kind !== "business") return builtInTimeline(schedule);
  const firings = businessFirings(timetable, timezone, await read(timetable.calendar));
  if (topic !== "extendPlan") return builtInTimeline(schedule, firings);
  return builtInTimeline(schedule, continueFirings(firings, schedule, details as ExtensionRequest));
}

/** Asks a version's timetable. Its failure is part of the reply, to be shown in SQL. */
export async function askTimetable<T extends Topic>(
  context: PlanContext,
  versionKey: number,
  question: Question<T>,
  readCalendar: CalendarReader = calendarReader(context.db),
): Promise<Reply<T>> {
  const isCustom = question.schedule.timetable?.kind === "custom";
  try {
    if (!isCustom) return { answer: await answer(await timelineFor(question, readCalendar), question) };
    const module = new URL("./in-child.ts", import.meta.url);
    const call = { ...context, versionKey, module, exportName: "answerInChild", argument: question };
    return { answer: (await evaluateInChild(call)) as Answer<T> };
  } catch (error) {
    // Neither a stop nor a database fault is the timetable's doing: the job is tried again.
    if (context.signal?.aborted || error instanceof ReadFault || (isCustom && !(error instanceof LoadError)))
      throw error;
    return { error: storableMessage(error) };
  }
}
