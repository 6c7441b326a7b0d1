import type { Statement } from "../rig/profile.ts";
import type { Results } from "./file.ts";
import { isMet } from "./row.ts";
import { cellsOf, grouped, header, rounded, tableOf } from "./table.ts";

function profileOf(name: string, statements: Statement[]): string {
  const rows = statements.map(({ totalMs, calls, blocks, isNested, text }) => [
    rounded(totalMs),
    grouped(calls),
    rounded(totalMs / calls),
    rounded(blocks / calls),
    isNested ? "nested" : "top",
    `\`${text.slice(0, 300)}\``,
  ]);
  const titles = ["Total ms", "Calls", "ms a call", "Blocks a call", "Level", "Statement"];
  return `The dearest statements of ${name}:\n\n${tableOf(titles, rows)}`;
}

/** Markdown: the setting, one table, what failed, how long each scenario took, and any profiles. */
export function report({ setting, outcomes }: Results, withDetails = false): string {
  const named = Object.entries(outcomes);
  const rows = named
    .flatMap(([, outcome]) => outcome.rows)
    .filter((row) => withDetails || !row.isDetail || isMet(row) === false);
  const failures = named.flatMap(([name, outcome]) =>
    outcome.failures.map((failure) => `- **${name} failed.** ${failure.split("\n")[0]}`),
  );
  const times = named.map(
    ([name, { seconds }]) => `${name} ${seconds === undefined ? "unfinished" : `${seconds} s`}`,
  );
  return [
    setting,
    tableOf(header, rows.map(cellsOf)),
    failures.join("\n"),
    `Time taken: ${times.join(", ")}.`,
    ...named.map(([name, { profile }]) => profile && profileOf(name, profile)),
  ]
    .filter(Boolean)
    .join("\n\n");
}
