// Finds what a person means by the ids, dates and patterns on a command line.
import { isDate } from "../../sdk/schedule/moments.ts";
import { remark } from "../terminal/streams.ts";
import type { Session } from "./session.ts";

export interface Dag {
  dag_id: string;
  is_paused: boolean;
  timezone: string | null;
}

export function noSuchDag(dagId: string): string {
  return `There is no DAG '${dagId}'. See \`millrace dags list\` and \`millrace dags list-import-errors\`.`;
}

export function findDag(session: Session, dagId: string): Promise<Dag> {
  return session.one(
    noSuchDag(dagId),
    "select dag_id, is_paused, timezone from millrace.dags where dag_id = $1",
    dagId,
  );
}

export async function matchDags(session: Session, pattern: RegExp): Promise<Dag[]> {
  const dags = await session.rows<Dag>(
    "select dag_id, is_paused, timezone from millrace.dags where not is_removed order by dag_id",
  );
  const matches = dags.filter((dag) => pattern.test(dag.dag_id));
  if (matches.length === 0) throw new Error(`No DAG's id matches ${String(pattern)}.`);
  return matches;
}

/** Someone who has just saved the file takes it for granted that the new code runs. */
export async function remarkOnStaleCode(session: Session, dagId: string): Promise<void> {
  const [problem] = await session.column(
    "select message from millrace.import_errors join millrace.dags using (filename) where dag_id = $1",
    dagId,
  );
  if (problem) remark(`The DAG's file has an import error, so this may run an older version. ${problem}`);
}

export function isDayOnly(text: string): boolean {
  return /^\d{4}\D\d\d?\D\d\d?$/.test(text) && isDate(text);
}

/** A typed date as a moment. Without an offset it is read in the DAG's zone. */
export async function readDate(
  session: Session,
  text: string | undefined,
  dag?: Dag,
): Promise<string | undefined> {
  if (text === undefined) return undefined;
  const [moment] = await session.column("select millrace.read_date($1, $2)", text, dag?.timezone);
  return moment;
}

/** The id of the run that has this id or this logical date, if there is one. */
export async function lookUpRun(
  session: Session,
  dagId: string,
  idOrDate: string,
): Promise<string | undefined> {
  const runs = "select run_id from millrace.dag_runs where dag_id = $1";
  const [named] = await session.column(`${runs} and run_id = $2`, dagId, idOrDate);
  if (named !== undefined) return named;
  const dag = await findDag(session, dagId);
  if (!isDate(idOrDate)) return undefined;
  const moment = await readDate(session, idOrDate, dag);
  const dated = await session.column(
    `${runs} and logical_date = $2 order by queued_at limit 10`,
    dagId,
    moment,
  );
  if (dated.length > 1)
    throw new Error(`Several runs have that logical date. Give one of their ids: ${dated.join(", ")}`);
  return dated[0];
}

export function noSuchRun(dagId: string, idOrDate: string): string {
  return `DAG '${dagId}' has no run with the id or logical date '${idOrDate}'. See \`millrace dags list-runs\`.`;
}

async function runsOfDay(session: Session, dagId: string, day: string): Promise<string[]> {
  const dag = await findDag(session, dagId);
  return session.column(
    `select run_id from millrace.dag_runs
     where dag_id = $1 and logical_date between $2 and $3 order by logical_date limit 10`,
    dagId,
    await readDate(session, day, dag),
    await readDate(session, `${day} 23:59:59`, dag),
  );
}

export async function findRun(session: Session, dagId: string, idOrDate: string): Promise<string> {
  const runId = await lookUpRun(session, dagId, idOrDate);
  if (runId !== undefined) return runId;
  const sameDay = isDayOnly(idOrDate) ? await runsOfDay(session, dagId, idOrDate) : [];
  if (sameDay.length === 0) throw new Error(noSuchRun(dagId, idOrDate));
  throw new Error(
    `A date alone is its midnight, and DAG '${dagId}' has no run then. Later on ${idOrDate} it has: ${sameDay.join(", ")}`,
  );
}

/** Text that is no date is left for SQL to judge, which also knows the planned runs of a paused DAG. */
export async function findRunOrPlanned(session: Session, dagId: string, idOrDate: string): Promise<string> {
  const made = await lookUpRun(session, dagId, idOrDate);
  if (made !== undefined || !isDate(idOrDate)) return made ?? idOrDate;
  const { run_id } = await session.one<{ run_id: string }>(
    `DAG '${dagId}' has no run, made or planned, with the logical date '${idOrDate}'. See \`millrace dags upcoming\` and \`millrace dags list-runs\`.`,
    "select run_id from millrace.upcoming_runs where dag_id = $1 and logical_date = $2",
    dagId,
    await readDate(session, idOrDate, await findDag(session, dagId)),
  );
  return run_id;
}

/** What may be keeping a DAG's runs from moving. */
export function findHoldUps(session: Session, dagId: string): Promise<string[]> {
  return session.column(
    `select 'The DAG is paused. It goes on after \`millrace dags unpause\`.' from millrace.dags where dag_id = $1 and is_paused
     union all select 'The DAG''s timetable fails: ' || message from millrace.schedule_errors where dag_id = $1
     union all select detail || '. ' || remedy from millrace.health
       where stops_work and coalesce(dag_id = $1, true) and problem <> 'schedule_error'
         and case
           when problem like '%pool%' then subject in (select pool from millrace.tasks where dag_id = $1)
           when problem = 'unserved_queue' then subject in (select queue from millrace.tasks where dag_id = $1)
           else true end`,
    dagId,
  );
}
