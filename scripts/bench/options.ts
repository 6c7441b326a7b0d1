import { tmpdir } from "node:os";
import path from "node:path";
import { Command, InvalidArgumentError, Option } from "commander";

export interface Options {
  only: string[];
  match?: RegExp;
  scale: number;
  rounds: number;
  seed: number;
  slots: number;
  dbosSlots: number;
  airflow?: string;
  keep?: string;
  out: string;
  report?: string[];
  details?: boolean;
  profile?: boolean;
  build: boolean;
  console?: boolean;
}

function positive(text: string): number {
  if (!(Number(text) > 0)) throw new InvalidArgumentError("It must be a number above 0.");
  return Number(text);
}

function whole(text: string): number {
  if (!Number.isInteger(positive(text))) throw new InvalidArgumentError("It must be a whole number.");
  return Number(text);
}

/** npm runs its scripts in the package's root, and says here where it was called. */
const asTyped = (file: string): string => path.resolve(process.env.INIT_CWD ?? "", file);

export function readOptions(scenarios: string[]): Options {
  const out = path.join(tmpdir(), `millrace-bench-${new Date().toISOString().replaceAll(":", "-")}.json`);
  return new Command("npm run bench --")
    .addOption(new Option("--only <scenario...>", "what to run").choices(scenarios).default(scenarios, "all"))
    .option("--match <pattern>", "only the lists, features and workloads whose names match", (text) =>
      RegExp(text, "i"),
    )
    .option("--scale <factor>", "multiplies every size and duration: 0.01 is a quick trial", positive, 1)
    .option("--rounds <n>", "timed rounds; slow work takes at most 3", whole, 5)
    .option("--seed <n>", "of the generated shapes", whole, 1)
    .option("--slots <n>", "tasks at a time, for Millrace", whole, 128)
    .option("--dbos-slots <n>", "steps at a time, and connections, for DBOS", whole, 32)
    .option("--airflow <folder>", "compare with the Airflow 3.1 in this Python environment", asTyped)
    .option("--keep <folder>", "keep the server's data here, and reuse the history in it", asTyped)
    .option("--out <file>", "where results are saved as they come", asTyped, out)
    .option(
      "--report <file...>",
      "print the table of saved results instead",
      (file, files: string[] = []) => [...files, asTyped(file)],
    )
    .option("--details", "put every row in the table, not only summaries and misses")
    .option("--profile", "add each scenario's dearest SQL statements, which slows it")
    .option("--no-build", "run from the sources if the build is out of date")
    .option("--console", "time the console's largest pages in Chromium instead")
    .parse()
    .opts<Options>();
}
