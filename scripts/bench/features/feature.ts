/** What the features act on, at one size. */
export interface Input {
  /** A tree of `tasks` tasks below task_0. Its run "done" has ended, and its run "live" is there to be changed. */
  dagId: string;
  tasks: number;
  /** Its run "done" has logged `entries` lines. */
  logDagId: string;
  /** Also how many days a calendar has, and how many runs a backfill. */
  entries: number;
  /** A CSV file of those days. */
  daysFile: string;
}

/** One action, as each door spells it. All SQL here has `millrace` on its search path. */
export interface Feature {
  name: string;
  sql: string;
  cli?: string[];
  graphql?: string;
  rest?: [path: string, body?: object, method?: string];
  /** SQL for before and after each call, which isn't timed. */
  prepare?: string;
  undo?: string;
  /** The proof that it worked: at least so many rows in the answer, or exactly so many of `of` in the database. */
  expect: { rows: number; of?: string; isTimed?: boolean };
}

/** The most rows that GraphQL and REST give at once. */
export const PAGE = 1000;

export const daysOf = ({ entries }: Pick<Input, "entries">): { day: string; name: string }[] =>
  Array.from({ length: entries }, (_, index) => ({
    day: new Date(Date.UTC(2030, 0, 1 + index)).toISOString().slice(0, 10),
    name: `Holiday ${index}`,
  }));
