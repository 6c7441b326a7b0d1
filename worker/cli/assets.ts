import type { Command } from "commander";
import { triggerDag, type TriggerOptions, waitOption } from "./dags/trigger.ts";
import { type Session, withSession } from "./database/session.ts";
import { columnsOption } from "./input/arguments.ts";
import { jsonText } from "./input/json.ts";
import { UsageError } from "./terminal/failure.ts";
import {
  chooseColumns,
  type OutputOptions,
  outputOption,
  printDetails,
  printRows,
  type Row,
} from "./terminal/output.ts";
import { say } from "./terminal/streams.ts";

/** An asset's URI is also its name, which Airflow keeps apart. */
const ASSETS = "select *, uri as name from millrace.assets";

interface NameOptions extends OutputOptions {
  uri?: string;
  name?: string;
}

interface Asset extends Row {
  uri: string;
  producing_dags: string[];
}

function chosenUri(argument: string | undefined, { uri, name }: NameOptions): string {
  const [chosen, other] = new Set([argument, uri, name].filter((given) => given !== undefined));
  if (chosen === undefined || other !== undefined) throw new UsageError("Name one asset, by its URI.");
  return chosen;
}

function findAsset(session: Session, uri: string): Promise<Asset> {
  return session.one(
    `There is no asset '${uri}'. See \`millrace assets list\`.`,
    `${ASSETS} where uri = $1`,
    uri,
  );
}

async function materialize(session: Session, uri: string, options: TriggerOptions): Promise<void> {
  const producers = (await findAsset(session, uri)).producing_dags;
  const [dagId, another] = producers;
  if (dagId === undefined)
    throw new Error(`No DAG updates '${uri}'. To record an update, use \`millrace assets emit\`.`);
  if (another !== undefined)
    throw new Error(`Several DAGs update '${uri}'. Trigger one of them: ${producers.join(", ")}`);
  await triggerDag(session, dagId, options);
}

export function registerAssets(program: Command): void {
  const assets = program.command("assets").description("List and update assets");
  const assetCommand = (name: string, description: string): Command =>
    assets
      .command(`${name} [uri]`)
      .description(description)
      .option("--uri <uri>", "the asset, in place of the argument")
      .option("--name <uri>", "the same");

  assets
    .command("list")
    .description("List the assets")
    .addOption(columnsOption())
    .addOption(outputOption())
    .action(async (options: OutputOptions & { columns?: string[] }) => {
      const rows = await withSession((session) => session.rows(`${ASSETS} order by uri`));
      const brief = options.columns ?? ["uri", "producing_dags", "consuming_dags", "last_event_at"];
      await printRows(chooseColumns(rows, options.columns), options, brief);
    });

  assetCommand("details", "Show an asset")
    .addOption(outputOption())
    .action(async (argument: string | undefined, options: NameOptions) => {
      const uri = chosenUri(argument, options);
      await printDetails(await withSession((session) => findAsset(session, uri)), options);
    });

  assetCommand("materialize", "Trigger the DAG that updates an asset")
    .addOption(waitOption())
    .addOption(outputOption())
    .action((argument: string | undefined, options: NameOptions & TriggerOptions) => {
      const uri = chosenUri(argument, options);
      return withSession((session) => materialize(session, uri, options), options.wait ? "refuse" : "borrow");
    });

  assetCommand("emit", "Record that an asset was updated, for the DAGs scheduled on it")
    .option("--extra <json>", "a JSON object that goes with the event", jsonText)
    .action(async (argument: string | undefined, options: NameOptions & { extra?: string }) => {
      const uri = chosenUri(argument, options);
      const id = await withSession((session) =>
        session.call("emit_asset_event", { uri, extra: options.extra }),
      );
      say(`Event ${id} recorded for ${uri}`);
    });
}
