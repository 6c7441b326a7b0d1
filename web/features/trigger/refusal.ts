import { ApiError } from "@/data/request.ts";
import type { Param } from "./params.ts";

/** Why a run or an answer was refused, and the field to blame, if one is. */
export interface Refusal {
  message: string;
  param?: string;
  field?: "runId" | "logicalDate";
}

export function refusalOf(error: Error, params: Param[]): Refusal {
  const { message } = error;
  for (const { name } of params) {
    const subjects = ["param", "answer"].map((noun) => `The ${noun} ${JSON.stringify(name)} `);
    const subject = subjects.find((words) => message.startsWith(words));
    if (subject) return { param: name, message: `This ${message.slice(subject.length)}` };
  }
  if (/^(A|The) run id |already has a run /.test(message)) return { field: "runId", message };
  if (message.startsWith("logical_date ")) return { field: "logicalDate", message };
  return { message: error instanceof ApiError && error.hint ? `${message}. ${error.hint}` : message };
}
