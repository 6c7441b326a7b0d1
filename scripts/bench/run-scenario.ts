import { inspect } from "node:util";
import type { Options } from "./options.ts";
import type { Outcome } from "./results/file.ts";
import { cellsOf } from "./results/table.ts";
import type { CleanUps } from "./rig/clean-ups.ts";
import { dearestStatements, resetProfile } from "./rig/profile.ts";
import type { Server } from "./rig/server.ts";
import type { Bench, Scenario } from "./scenario.ts";

interface Setting {
  options: Options;
  server: Server;
  cleanUps: CleanUps;
  /** Filled in as the scenario goes, with a call of `save` after each change. */
  outcome: Outcome;
  save: () => void;
}

export async function runScenario(scenario: Scenario, { outcome, save, ...setting }: Setting): Promise<void> {
  const { options, server, cleanUps } = setting;
  const start = performance.now();
  const bench: Bench = {
    ...setting,
    sized: (full, least = 1) => Math.max(least, Math.round(full * options.scale)),
    wants: (name) => options.match?.test(name) ?? true,
    record(row) {
      console.error(`  ${cellsOf(row).filter(Boolean).join(" | ")}`);
      outcome.rows.push(row);
      save();
    },
    async part(name, measure) {
      if (bench.wants(name) && !cleanUps.hasBegun) await bench.attempt(name, () => measure(name));
    },
    async attempt(name, part) {
      try {
        await part();
      } catch (error) {
        console.error(`  ${name} failed: ${inspect(error)}`);
        outcome.failures.push(`${name}: ${error instanceof Error ? error.message : inspect(error)}`);
        save();
      }
    },
  };

  await resetProfile(server);
  await bench.attempt("The scenario", () => scenario(bench));
  await bench.attempt("Profiling", async () => void (outcome.profile = await dearestStatements(server)));
  await cleanUps.run();
  outcome.seconds = Math.round((performance.now() - start) / 1000);
  save();
}
