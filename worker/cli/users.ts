import type { Command } from "commander";
import { hasUser, type UserFlags, usernameOf, withoutPublic, withUserFlags } from "./accounts/lookups.ts";
import { choosePassword, type PasswordFlags, withPasswordFlags } from "./accounts/password.ts";
import { type Session, withSession } from "./database/session.ts";
import { exportJsonFile } from "./input/json-file.ts";
import { UsageError } from "./terminal/failure.ts";
import { type OutputOptions, outputOption, printRows } from "./terminal/output.ts";
import { count, remark, say } from "./terminal/streams.ts";

const USERS = `select username, email, first_name, last_name, roles, is_active, database_login, has_password, sso_issuer, created_at
  from millrace.users order by lower(username)`;
const BRIEF = ["username", "email", "first_name", "last_name", "roles", "is_active", "database_login"];

interface CreateFlags extends PasswordFlags {
  username: string;
  role: string[];
  email?: string;
  firstname?: string;
  lastname?: string;
}

async function create({ username, role, email, firstname, lastname, ...flags }: CreateFlags): Promise<void> {
  const { password, isGenerated } = await choosePassword(flags);
  await withSession(async (session) => {
    // Start-up scripts run this every time, and count on Airflow's exit code of 0.
    if (await hasUser(session, username))
      return remark(`The user ${username} exists already. Nothing was changed.`);
    const roles = await withoutPublic(session, role);
    await session.call("create_user", {
      username,
      password,
      roles,
      email,
      first_name: firstname,
      last_name: lastname,
    });
    say(`User "${username}" created with role "${role.join(", ")}"`);
    if (isGenerated) say(`Password: ${password}`);
  });
}

/** Runs a change of the user that the flags name. */
function change(
  flags: UserFlags,
  outcome: string,
  apply: (session: Session, username: string) => Promise<unknown>,
): Promise<void> {
  return withSession(async (session) => {
    const username = await usernameOf(session, flags);
    await apply(session, username);
    say(`User "${username}" ${outcome}`);
  });
}

async function resetPassword(flags: UserFlags & PasswordFlags & { currentPassword?: string }): Promise<void> {
  const { password, isGenerated } = await choosePassword(flags);
  await change(flags, "has a new password, and is logged out everywhere", (session, username) =>
    session.call("set_password", { username, password, current_password: flags.currentPassword }),
  );
  if (isGenerated) say(`Password: ${password}`);
}

function linkLogin(login: string | undefined, flags: UserFlags & { remove?: boolean }): Promise<void> {
  if ((login === undefined) !== (flags.remove === true)) throw new UsageError("Give a login or --remove.");
  return change(
    flags,
    login ? `linked to the login ${login}` : "has no database login",
    (session, username) => session.call("link_login", { username, database_login: login ?? null }),
  );
}

async function exportUsers(file: string): Promise<void> {
  const users = await withSession((session) =>
    session.rows(`select username, coalesce(email, '') as email, coalesce(first_name, '') as firstname,
      coalesce(last_name, '') as lastname, roles, is_active as active from millrace.users order by lower(username)`),
  );
  await exportJsonFile(file, users, count(users.length, "user"));
}

async function importFile(file: string): Promise<void> {
  const { importUsers } = await import("./accounts/files.ts");
  say(`Imported ${count(await withSession((session) => importUsers(session, file)), "user")}`);
  remark("A new user has no password until `millrace users reset-password` gives them one.");
}

export function registerUsers(program: Command): void {
  const users = program.command("users").description("Manage the people and programs that may log in");
  const onUser = (usage: string, description: string): Command =>
    withUserFlags(users.command(usage).description(description));

  users
    .command("list")
    .description("List the users")
    .addOption(outputOption())
    .action((options: OutputOptions) =>
      withSession(async (session) => printRows(await session.rows(USERS), options, BRIEF)),
    );

  withPasswordFlags(users.command("create"))
    .description("Create a user, unless there is one of that name")
    .requiredOption("-u, --username <name>", "the name to log in with")
    .requiredOption(
      "-r, --role <role>",
      "Admin, Op, User, Viewer or a custom role; may be repeated",
      (role: string, earlier: string[] = []) => [...earlier, role],
    )
    .option("-e, --email <address>")
    .option("-f, --firstname <name>")
    .option("-l, --lastname <name>")
    .action(create);

  withPasswordFlags(onUser("reset-password", "Give a user a new password, and end their sessions"))
    .option("--current-password <password>", "needed to change your own")
    .action(resetPassword);

  onUser("delete", "Delete a user, with their sessions and tokens").action((flags: UserFlags) =>
    change(flags, "deleted", (session, username) => session.call("delete_user", { username })),
  );

  for (const [name, description, outcome, sqlFunction] of [
    ["add-role", "Give a user one more role", "added to", "grant_role"],
    ["remove-role", "Take a role from a user", "removed from", "revoke_role"],
  ] as const) {
    onUser(name, description)
      .requiredOption("-r, --role <role>")
      .action(({ role, ...flags }: UserFlags & { role: string }) =>
        change(flags, `${outcome} role "${role}"`, (session, username) =>
          session.call(sqlFunction, { username, role }),
        ),
      );
  }

  for (const [name, description, is_active] of [
    ["activate", "Let a deactivated user in again", true],
    ["deactivate", "End a user's sessions, and suspend their password, tokens and database login", false],
  ] as const) {
    onUser(name, description).action((flags: UserFlags) =>
      change(flags, `${name}d`, (session, username) => session.call("update_user", { username, is_active })),
    );
  }

  onUser("link-login [login]", "Have a PostgreSQL login act as a user, in psql and here")
    .option("--remove", "remove the user's link")
    .action(linkLogin);

  users
    .command("import <file>")
    .description("Create or update the users of a JSON file in Airflow's format, all or none")
    .action(importFile);

  users
    .command("export <file>")
    .description("Write the users, without passwords, to a JSON file, or with - to stdout")
    .action(exportUsers);
}
