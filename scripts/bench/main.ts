// Measures Millrace and its peers on one PostgreSQL server. See docs/performance.md.
import { readOptions } from "./options.ts";
import { type Outcome, readResults, type Results, saveResults } from "./results/file.ts";
import { report } from "./results/report.ts";
import { buildPackage } from "./rig/build.ts";
import { CleanUps } from "./rig/clean-ups.ts";
import { type Server, startServer } from "./rig/server.ts";
import { runScenario } from "./run-scenario.ts";
import { scenarios } from "./scenarios/index.ts";

const options = readOptions(Object.keys(scenarios));
const cleanUps = new CleanUps();

async function measure(server: Server): Promise<void> {
  const { scale, slots, rounds } = options;
  const results: Results = {
    setting: `${server.description} Scale ${scale}, ${slots} slots, ${rounds} rounds.`,
    outcomes: {},
  };
  const save = (): void => saveResults(options.out, results);
  console.error(`Results go to ${options.out}`);
  for (const [name, scenario] of Object.entries(scenarios)) {
    if (!options.only.includes(name) || cleanUps.hasBegun) continue;
    console.error(name);
    const outcome: Outcome = (results.outcomes[name] = { rows: [], failures: [] });
    await runScenario(scenario, { options, server, cleanUps: cleanUps.nested(), outcome, save });
    if (outcome.failures.length > 0) process.exitCode = 1;
  }
  console.log(report(results, options.details));
}

async function measureConsole({ url, client, folder, description }: Server): Promise<void> {
  const { benchConsole } = await import("./console/index.ts");
  console.log(`${description} Medians of ${options.rounds}, with the range.\n`);
  console.log(await benchConsole({ url, client, folder, cleanUps }, options.rounds));
}

if (options.report) {
  console.log(report(readResults(options.report), options.details));
} else {
  for (const signal of ["SIGINT", "SIGTERM"])
    process.on(signal, () => void cleanUps.run().finally(() => process.exit(1)));
  try {
    if (options.build) await buildPackage();
    await (options.console ? measureConsole : measure)(await startServer(options, cleanUps));
  } finally {
    await cleanUps.run();
  }
}
