import { type Command, Option } from "commander";
import type { Session } from "../database/session.ts";
import { UsageError } from "../terminal/failure.ts";

export interface UserFlags {
  username?: string;
  email?: string;
}

export function withUserFlags(command: Command): Command {
  return command
    .option("-u, --username <name>", "the user")
    .addOption(new Option("-e, --email <address>", "the user with this address").conflicts("username"));
}

export async function usernameOf(session: Session, { username, email }: UserFlags): Promise<string> {
  if (username !== undefined) return username;
  if (email === undefined) throw new UsageError("Give --username or --email.");
  const [name, ...others] = await session.column(
    "select username from millrace.users where lower(email) = lower($1) order by 1",
    email,
  );
  if (name === undefined) throw new Error(`No user has the address ${email}.`);
  if (others.length > 0) {
    throw new Error(
      `Several users have the address ${email}: ${[name, ...others].join(", ")}. Give --username.`,
    );
  }
  return name;
}

export async function hasUser(session: Session, username: string): Promise<boolean> {
  return (
    (await session.rows("select from millrace.users where lower(username) = lower($1)", username)).length > 0
  );
}

export async function hasRole(session: Session, role: string): Promise<boolean> {
  return (await session.rows("select from millrace.roles where lower(role) = lower($1)", role)).length > 0;
}

/** Airflow's role Public may do nothing, which here is having no role. */
export async function withoutPublic(session: Session, roles: string[]): Promise<string[]> {
  const others = roles.filter((role) => role.toLowerCase() !== "public");
  return others.length < roles.length && (await hasRole(session, "Public")) ? roles : others;
}
