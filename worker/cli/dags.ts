import type { Command } from "commander";
import { addCatalogCommands } from "./dags/catalog.ts";
import { addChangeCommands } from "./dags/change.ts";
import { addGraphCommand } from "./dags/graph.ts";
import { addPlanCommands } from "./dags/plan.ts";
import { addRunCommands } from "./dags/runs.ts";
import { addTriggerCommand } from "./dags/trigger.ts";
import { addListings, addSource } from "./records.ts";
import { addDagTrial } from "./trials.ts";

export function registerDags(program: Command): void {
  const dags = program.command("dags").description("List, trigger and manage DAGs and their runs");
  addCatalogCommands(dags);
  addGraphCommand(dags);
  addTriggerCommand(dags);
  addRunCommands(dags);
  addPlanCommands(dags);
  addListings(dags, "dags");
  addSource(dags);
  addChangeCommands(dags);
  addDagTrial(dags);
}
