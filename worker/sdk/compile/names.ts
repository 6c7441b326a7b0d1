// Errors for ids, and for options that don't exist.
import { closest, distance } from "fastest-levenshtein";
import { preview } from "../json.ts";
import { hasTemplate } from "../option-specs.ts";

const LONGEST_ID = 250;

/** What is wrong with an id or a name, as the end of a sentence. */
export function nameFault(name: string): string | undefined {
  if (name.trim() === "") return "can't be empty";
  if (/[\p{Cc}\p{Cs}]/u.test(name))
    return "can't hold a control character, a NUL or half of a surrogate pair";
  if (name !== name.trim()) return "can't start or end with a space";
  if (hasTemplate(name)) return "is fixed when the DAG loads, so it can't hold a template or a mapped item";
  return name.length > LONGEST_ID ? `can't be longer than ${LONGEST_ID} characters` : undefined;
}

/** Airflow's names, in camelCase, where ours differ. */
const RENAMED: Record<string, string> = {
  defaultArgs: "defaults",
  scheduleInterval: "schedule",
  timetable: "schedule",
  dagrunTimeout: "runTimeout",
  isPausedUponCreation: "pausedOnCreation",
  concurrency: "maxActiveTasks",
  taskConcurrency: "maxActiveTisPerDag",
  onSuccessCallback: "onSuccess",
  onFailureCallback: "onFailure",
  onRetryCallback: "onRetry",
  onSkippedCallback: "onSkipped",
  onSkip: "onSkipped",
  slaMissCallback: "onSlaMiss",
  xcomPush: "doXcomPush",
  timeout: "executionTimeout",
  choices: "enum",
  min: "minimum",
  max: "maximum",
};

/** Airflow's options that have no counterpart. */
const UNNEEDED: Record<string, string> = {
  dagId: "The id is the first argument.",
  taskId: "The id is the first argument. To reuse a definition, write .with({ id }).",
  groupId: "The id is the first argument.",
  pythonCallable: "The function is the second argument.",
  opArgs: "Pass arguments when you call the task.",
  opKwargs: "Pass arguments when you call the task.",
  provideContext: "Call context() inside the task.",
  mode: "Leave it out: no wait holds a slot.",
  deferrable: "Leave it out: no wait holds a slot.",
  pokeInterval: "Leave it out: this task doesn't poll.",
  templateSearchpath: "Name a script by its path.",
  checkExistence: "Leave it out: the sensor's timeout covers a DAG that never comes.",
  dagDisplayName: "The id is what is shown, and it can be any text.",
  taskDisplayName: "The id is what is shown, and it can be any text.",
  renderTemplateAsNativeObj: "Templates give text. Pass an output, or read context().params.",
  templatesDict: "Pass an object when you call the task: its texts are rendered.",
  mapIndexTemplate: "Leave it out: mapped items are shown by index.",
  ignoreFirstDependsOnPast: "Leave it out: a task with no earlier instance never waits for one.",
  failFast: "Millrace has none: a failure stops only the tasks after it.",
  maxConsecutiveFailedDagRuns: "Millrace has none: failed runs never pause a DAG.",
  onFailureFailDagrun: "Pass it to asTeardown().",
};

export interface KnownOptions {
  names: readonly string[];
  aliases?: Record<string, string>;
  /** Options that exist elsewhere, and what to say of them. */
  misplaced?: { names: readonly string[]; advice: string };
}

function adviceFor(given: string, { names, aliases = {}, misplaced }: KnownOptions): string {
  const camel = given.replace(/[_-]+([a-z])/gi, (_match, letter: string) => letter.toUpperCase());
  const lookUp = (table: Record<string, string>): string | undefined =>
    Object.hasOwn(table, camel) ? table[camel] : undefined;
  const ours = [camel, lookUp(aliases), lookUp(RENAMED)].find((name) => name && names.includes(name));
  if (ours) return `In Millrace it is "${ours}".`;
  if (misplaced?.names.includes(camel)) return misplaced.advice;
  const nearest = closest(camel, names);
  const isNear = distance(camel.toLowerCase(), nearest.toLowerCase()) <= Math.max(2, camel.length / 3);
  return lookUp(UNNEEDED) ?? (isNear ? `Did you mean "${nearest}"?` : `The options are ${names.join(", ")}.`);
}

export function unknownOptionFault(options: object, known: KnownOptions): string | undefined {
  const given = Object.keys(options).find((name) => !known.names.includes(name));
  return given === undefined
    ? undefined
    : `there is no option ${JSON.stringify(given)}. ${adviceFor(given, known)}`;
}

export function checkId(id: string): void {
  const fault = nameFault(id);
  if (fault) throw new Error(`the id ${preview(id)} ${fault}.`);
}
