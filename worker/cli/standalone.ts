import { existsSync } from "node:fs";
import path from "node:path";
import type { Command } from "commander";
import { hasSqlState, UNIQUE_VIOLATION } from "../../db/client/errors.ts";
import { maskPasswords } from "../../db/client/settings.ts";
import { generatePassword } from "./accounts/password.ts";
import { type Session, withSessionAt } from "./database/session.ts";
import {
  type Part,
  type PartContext,
  schedulerPart,
  type WorkerFlags,
  workerPart,
} from "./services/parts.ts";
import { serve, serviceCommand, type ServiceFlags } from "./services/serve.ts";
import { type WebFlags, webPart, withWebFlags } from "./services/web-part.ts";
import { explain } from "./terminal/failure.ts";
import { count } from "./terminal/streams.ts";
import { installedVersion } from "./version.ts";
import { slotsOption } from "./worker.ts";

/** Only these are suggested for a try, since a DAG of the user's own does real work. */
const EXAMPLE_DAGS = ["tutorial", "hello"];

/** A pool that exists keeps the size that someone has given it since. */
async function createMissingPools({ url, dagsFolder, log }: PartContext): Promise<void> {
  const file = path.join(dagsFolder, "pools.json");
  if (!existsSync(file)) return;
  const { importPools } = await import("./input/pools-file.ts");
  await withSessionAt(url, async (session) => {
    const created = await importPools(session, file, await session.column("select name from millrace.pools"));
    for (const name of created) log.info(`Created the pool ${name}`);
    // Like a bad DAG file, a bad pools file must not keep everything else from running.
  }).catch((error: unknown) => log.error(explain(error)));
}

async function prepare(context: PartContext): Promise<void> {
  const { migrate } = await import("../../db/client/migrator/migrate.ts");
  await migrate(context.url);
  await createMissingPools(context);
}

/** Creates the first user last of all, so that a start that fails can't take the password with it. */
async function loginLines(session: Session): Promise<string[]> {
  const [hasAdmin] = await session.column<boolean | null>(
    "select bool_or(username = 'admin') from millrace.users",
  );
  if (hasAdmin)
    return ["  Log in    as admin. For a new password: npx millrace users reset-password -u admin"];
  if (hasAdmin === false) return [];
  const password = generatePassword();
  try {
    await session.call("create_user", { username: "admin", password, roles: ["Admin"] });
  } catch (error) {
    // Another standalone on the same database was quicker.
    if (hasSqlState(error, UNIQUE_VIOLATION)) return [];
    throw error;
  }
  return [`  Log in    as admin with the password ${password}`, "            It is shown only this once."];
}

function banner({ url, baseUrl, databaseUrl, dagsFolder, homeFolder }: PartContext): Promise<string[]> {
  return withSessionAt(url, async (session) => {
    const dagIds = await session.column(
      "select dag_id from millrace.dags where not is_removed order by dag_id",
    );
    const failed = (await session.column("select filename from millrace.import_errors")).length;
    const example = EXAMPLE_DAGS.find((id) => dagIds.includes(id));
    return [
      "",
      `Millrace ${installedVersion()} is ready.`,
      "",
      `  Web       ${baseUrl}`,
      ...(await loginLines(session)),
      `  DAGs      ${dagIds.length} in ${dagsFolder}`,
      ...(failed > 0
        ? [`            ${count(failed, "file")} did not load: npx millrace dags list-import-errors`]
        : []),
      `  Database  ${databaseUrl ? maskPasswords(databaseUrl) : `its own PostgreSQL, in ${homeFolder}`}`,
      "",
      existsSync(dagsFolder) ? "  Try       npx millrace dags list" : "  Try       npx millrace init",
      ...(example ? [`            npx millrace dags trigger ${example} --wait`] : []),
      "            npx millrace db shell",
      "",
    ];
  });
}

function run(flags: ServiceFlags & WorkerFlags & WebFlags, command: Command): Promise<void> {
  const web = webPart(flags, { mayMove: command.getOptionValueSource("port") === "default" });
  // Tasks make links, which must lead to the port that the webserver got.
  const withBaseUrl =
    <Result>(use: (context: PartContext) => Promise<Result>) =>
    async (context: PartContext): Promise<Result> =>
      use({ ...context, baseUrl: (await web.started(context)).baseUrl });
  const parts: Part[] = [web.part, withBaseUrl(schedulerPart), withBaseUrl(workerPart(flags))];
  return serve(
    { name: "standalone", parts, hostsCluster: true, prepare, banner: withBaseUrl(banner) },
    flags,
  );
}

export function registerStandalone(program: Command): void {
  withWebFlags(serviceCommand(program, "standalone"))
    .description("Run everything in one command: database, scheduler, worker and webserver")
    .addOption(slotsOption())
    .action(run);
}
