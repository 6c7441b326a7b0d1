import { type Command, Option } from "commander";
import { withSession } from "./database/session.ts";
import { integerFrom } from "./input/values.ts";
import { type OutputOptions, outputOption, printRows } from "./terminal/output.ts";
import { remark, say } from "./terminal/streams.ts";

interface CreateFlags {
  username?: string;
  days?: number;
}

async function create(name: string, { username, days }: CreateFlags): Promise<void> {
  const [token = ""] = await withSession((session) =>
    session.column(
      "select millrace.create_token($1, now() + make_interval(days => $2), $3)",
      name,
      days,
      username,
    ),
  );
  say(token);
  remark("This token can't be shown again. Send it as `Authorization: Bearer <token>`.");
}

export function registerTokens(program: Command): void {
  const tokens = program.command("tokens").description("Manage API tokens and sessions");

  tokens
    .command("create")
    .description("Print a new API token")
    .argument("<name>", "what it is for")
    .option("-u, --username <name>", "whom it acts as (default: the user linked to your database login)")
    .addOption(
      new Option("--days <days>", "how long it lasts (default: until revoked)").argParser(integerFrom(1)),
    )
    .action(create);

  tokens
    .command("list")
    .description("List the API tokens and sessions that are valid")
    .option("-u, --username <name>", "only this user's")
    .addOption(outputOption())
    .action((options: OutputOptions & { username?: string }) =>
      withSession(async (session) => {
        const query =
          "select * from millrace.tokens where $1::text is null or lower(username) = lower($1) order by 1";
        await printRows(await session.rows(query, options.username), options);
      }),
    );

  tokens
    .command("revoke")
    .description("End an API token or a session")
    .argument("<token_id>", "from `tokens list`", integerFrom(1))
    .action(async (token_id: number) => {
      await withSession((session) => session.call("revoke_token", { token_id }));
      say(`Token ${token_id} revoked`);
    });
}
