// Arguments and flags that several commands share.
import { Argument, Option } from "commander";
import { jsonText } from "./json.ts";
import { integerFrom, nameList } from "./values.ts";

export function runArgument(): Argument {
  return new Argument("<logical_date_or_run_id>", "the run");
}

export function plannedRunArgument(): Argument {
  return new Argument("<logical_date_or_run_id>", "the run, which may be one from `millrace dags upcoming`");
}

export function reasonOption(): Option {
  return new Option("--reason <text>", "why, for others to read");
}

export function mapIndexOption(): Option {
  return new Option("--map-index <index>", "which item of a mapped task")
    .argParser(integerFrom(-1))
    .default(-1, "none");
}

export function confOption(): Option {
  return new Option("-c, --conf <json>", "a JSON object that overrides the DAG's params").argParser(jsonText);
}

export function columnsOption(): Option {
  return new Option("--columns <names>", "the columns to print, such as a,b").argParser(nameList);
}
