// The JSON of Airflow's `users export` and `roles export`: a list of objects.
import { z } from "zod";
import type { Session } from "../database/session.ts";
import { readJsonFile } from "../input/json-file.ts";
import { explain } from "../terminal/failure.ts";
import { remark } from "../terminal/streams.ts";
import { grantOf } from "./grants.ts";
import { hasRole, hasUser, withoutPublic } from "./lookups.ts";

const text = z.string("must be text");

const userSchema = z.object(
  {
    username: text,
    email: text.nullish(),
    firstname: text.nullish(),
    lastname: text.nullish(),
    roles: z.array(text, "must be a list of names"),
    active: z.boolean("must be true or false").nullish(),
  },
  "must be an object with a username and roles",
);

const roleSchema = z.preprocess(
  // Older versions of Airflow export only the names.
  (entry) => (typeof entry === "string" ? { name: entry } : entry),
  z.object({ name: text, resource: text.nullish(), action: text.nullish() }, "must be an object with a name"),
);

/** Applies every entry or none, and returns how many there were. */
async function importEntries<Entry>(
  session: Session,
  file: string,
  schema: z.ZodType<Entry>,
  apply: (entry: Entry) => Promise<void>,
): Promise<number> {
  const entries = await readJsonFile(file);
  if (!Array.isArray(entries)) throw new Error(`${file} must hold a JSON list, as an export does.`);
  await session.transaction(async () => {
    for (const [index, entry] of (entries as unknown[]).entries()) {
      const refuse = (reason: string): never => {
        const { username, name = username } = Object(entry) as Record<string, unknown>;
        const label = typeof name === "string" ? ` ('${name}')` : "";
        throw new Error(`Nothing was imported, because of entry ${index + 1}${label} in ${file}: ${reason}`);
      };
      const parsed = schema.safeParse(entry);
      if (parsed.success) await apply(parsed.data).catch((error: unknown) => refuse(explain(error)));
      else
        refuse(
          parsed.error.issues.map(({ path, message }) => `${path.join(".") || "it"} ${message}`).join("; "),
        );
    }
  });
  return entries.length;
}

export function importUsers(session: Session, file: string): Promise<number> {
  const seen = new Set<string>();
  return importEntries(session, file, userSchema, async ({ username, ...user }) => {
    if (seen.has(username.toLowerCase())) throw new Error("an earlier entry has the same username");
    seen.add(username.toLowerCase());
    if (!(await hasUser(session, username))) await session.call("create_user", { username });
    await session.call("update_user", {
      username,
      roles: await withoutPublic(session, user.roles),
      is_active: user.active,
      email: user.email,
      first_name: user.firstname,
      last_name: user.lastname,
    });
  });
}

/** Returns how many roles it created. As in Airflow, a role that exists is left as it is. */
export async function importRoles(session: Session, file: string): Promise<number> {
  const isNew = new Map<string, boolean>();
  await importEntries(session, file, roleSchema, async ({ name: role, resource, action }) => {
    const key = role.toLowerCase();
    if (!isNew.has(key)) {
      isNew.set(key, !(await hasRole(session, role)));
      if (isNew.get(key)) await session.call("create_role", { role });
      else remark(`The role ${role} exists already, and is left as it is.`);
    }
    if (!isNew.get(key) || !action) return;
    for (const name of action.split(",")) {
      const grant = grantOf(name.trim(), resource ?? "");
      if (grant) await session.call("grant_permission", { role, ...grant });
    }
  });
  return [...isNew.values()].filter(Boolean).length;
}
