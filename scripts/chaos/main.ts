// Attacks a throw-away installation, and checks each guarantee of docs/guarantees.md.
import { spawn } from "node:child_process";
import { randomInt } from "node:crypto";
import { once } from "node:events";
import { mkdtempSync, realpathSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { Command, InvalidArgumentError, Option } from "commander";
import { findViolations } from "./checks/index.ts";
import { faultKinds } from "./faults.ts";
import { Journal } from "./journal.ts";
import { describeRun, describeViolations } from "./report.ts";
import { type Plan, runChaos } from "./run.ts";
import { sabotages } from "./sabotage.ts";

function wholeNumber(text: string): number {
  if (/^\d{1,9}$/.test(text)) return Number(text);
  throw new InvalidArgumentError("Give a whole number, in digits alone.");
}

const program = new Command("npm run chaos --")
  .addOption(
    new Option("--seed <n>", "decides the faults and the workload")
      .argParser(wholeNumber)
      .default(randomInt(1e6), "a new one"),
  )
  .option("--faults <n>", "how many faults", wholeNumber, faultKinds.length)
  .option("--tasks <n>", "how many tasks to trigger, at least", wholeNumber, 2000)
  .addOption(new Option("--only <kinds...>", "which faults").choices(faultKinds).default(faultKinds, "all"))
  .addOption(
    new Option(
      "--break <guarantee>",
      "sabotage the database, and succeed only if the checker notices",
    ).choices(Object.keys(sabotages)),
  )
  .parse();
const plan = program.opts<Plan>();
if (process.platform !== "linux")
  program.error("The chaos run needs Linux, where it can find stray processes.");

const folder = realpathSync(mkdtempSync(path.join(tmpdir(), "millrace-chaos-")));
const janitor = spawn(process.execPath, [path.join(import.meta.dirname, "janitor.ts"), folder], {
  detached: true,
  stdio: ["pipe", "ignore", "inherit"],
});
const journal = new Journal();
const keep = (name: string, value: unknown): void =>
  writeFileSync(path.join(folder, name), JSON.stringify(value));

async function judge(): Promise<boolean> {
  const startedAt = performance.now();
  const evidence = await runChaos(plan, folder, journal);
  const violations = findViolations(evidence);
  keep("account.json", { ...evidence, record: undefined, journal: undefined });
  keep("violations.json", violations);
  console.log(describeRun(evidence));
  console.log(`Time       ${Math.round((performance.now() - startedAt) / 1000)} s`);
  console.log(describeViolations(violations));
  if (!plan.break) return violations.length === 0;
  const wasNoticed = violations.some(({ guarantee }) => guarantee === plan.break);
  console.log(
    `The checker ${wasNoticed ? "noticed" : "did not notice"} that "${plan.break}" was broken on purpose.`,
  );
  return wasNoticed;
}

/** Several times what a busy machine needs. */
function timeLimit(): Promise<never> {
  const seconds = 300 + plan.faults * 8 + plan.tasks / 25;
  return new Promise((_resolve, reject) => {
    setTimeout(
      () => reject(new Error(`The run did not end within ${seconds} s`)),
      Math.min(seconds * 1000, 2 ** 31 - 1),
    );
  });
}

console.log(`Seed ${plan.seed}: ${plan.faults} faults over ${plan.tasks} tasks`);
const crash = once(process, "uncaughtException").then(([error]) => Promise.reject(error as Error));
const hasPassed = await Promise.race([judge(), timeLimit(), crash]).catch((error: unknown) => {
  console.error(error);
  if (journal.violations.length > 0) console.log(describeViolations(journal.violations));
  return false;
});
keep("journal.json", journal);
if (!hasPassed) {
  console.log(`The evidence is in ${folder}`);
  await new Promise((resolve) => janitor.stdin.write("keep", resolve));
  // A run that broke off may still be starting processes, so the janitor begins only once this one has ended.
  process.exit(1);
}
janitor.stdin.end();
await once(janitor, "exit");
process.exit(0);
