import type { Command } from "commander";
import { loadSettings } from "../../../db/client/settings.ts";
import { withDatabaseUrl } from "../database/location.ts";
import { findDag, matchDags } from "../database/lookups.ts";
import { checkConnection, withSession } from "../database/session.ts";
import { pattern } from "../input/values.ts";
import { confirm, yesOption, type YesOptions } from "../terminal/confirm.ts";
import { EXIT_FAILURE } from "../terminal/failure.ts";
import { type OutputOptions, outputOption, printRows } from "../terminal/output.ts";
import { count, remark, say } from "../terminal/streams.ts";

interface PauseOptions extends OutputOptions, YesOptions {
  treatDagIdAsRegex?: boolean;
}

function setPaused(verb: "pause" | "unpause", dagId: string, options: PauseOptions): Promise<void> {
  return withSession(async (session) => {
    const dags = options.treatDagIdAsRegex
      ? await matchDags(session, pattern(dagId))
      : [await findDag(session, dagId)];
    const ids = dags.map(({ dag_id }) => ({ dag_id }));
    if (options.treatDagIdAsRegex)
      await confirm(options, `Really ${verb} ${count(dags.length, "DAG")}?`, ids);
    await session.transaction(async () => {
      for (const id of ids) await session.call(`${verb}_dag`, id);
    });
    await printRows(
      ids.map((id) => ({ ...id, is_paused: verb === "pause" })),
      options,
    );
  });
}

function deleteDag(dagId: string, options: YesOptions): Promise<void> {
  return withSession(async (session) => {
    await findDag(session, dagId);
    await confirm(options, `Delete every run of ${dagId}, with its logs and XComs?`);
    await session.call("delete_dag", { dag_id: dagId });
    say(`Deleted the records of ${dagId}`);
  });
}

async function reserialize(url: string, isVerbose: boolean | undefined): Promise<void> {
  await checkConnection(url);
  const [{ connect }, { assertMigrated }, { loadOnce }, { createLogger }] = await Promise.all([
    import("../../../db/client/connect.ts"),
    import("../../../db/client/migrator/status.ts"),
    import("../../loader/loader.ts"),
    import("../../processes/log.ts"),
  ]);
  const db = connect(url, "cli");
  try {
    await assertMigrated(db);
    const log = createLogger(isVerbose ? "debug" : "silent");
    const { dagIds, errors } = await loadOnce({ ...loadSettings(), db, log, reloadAll: true });
    say(`Loaded ${count(dagIds.length, "DAG")}`);
    for (const { filename, message } of errors) remark(`${filename} did not load: ${message}`);
    if (errors.length > 0) process.exitCode = EXIT_FAILURE;
  } finally {
    await db.destroy();
  }
}

export function addChangeCommands(dags: Command): void {
  const descriptions = {
    pause: "Keep a DAG from starting runs and tasks",
    unpause: "Let a paused DAG go on",
  };
  for (const verb of ["pause", "unpause"] as const) {
    dags
      .command(`${verb} <dag_id>`)
      .description(descriptions[verb])
      .option("--treat-dag-id-as-regex", "take every DAG whose id matches, after asking")
      .addOption(yesOption())
      .addOption(outputOption())
      .action((dagId: string, options: PauseOptions) => setPaused(verb, dagId, options));
  }

  dags
    .command("delete <dag_id>")
    .description("Delete all runs of a DAG, and the DAG too if its file is gone")
    .addOption(yesOption())
    .action(deleteDag);

  dags
    .command("reserialize")
    .description("Load every file of the DAGs folder now; exits with 1 if one fails")
    .action(({ verbose }: { verbose?: boolean }) =>
      withDatabaseUrl("borrow", (url) => reserialize(url, verbose)),
    );
}
