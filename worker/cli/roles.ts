import { type Command, Option } from "commander";
import { describeGrant, type Grant, grantOf, RESOURCE_SQL } from "./accounts/grants.ts";
import { hasRole } from "./accounts/lookups.ts";
import { type Session, withSession } from "./database/session.ts";
import { exportJsonFile } from "./input/json-file.ts";
import { type OutputOptions, outputOption, printRows } from "./terminal/output.ts";
import { count, remark, say } from "./terminal/streams.ts";

const ROLES = "select role as name, is_built_in from millrace.roles order by lower(role)";

/** One row for each role and resource, as Airflow lists and exports them. */
const grantsWhere = (condition: string): string => `
  select role as name, case when permission is null then '' else ${RESOURCE_SQL} end as resource,
    coalesce(string_agg(permission, ',' order by permission), '') as action
  from millrace.roles left join millrace.role_permissions using (role) where ${condition} group by 1, 2 order by 1, 2`;

interface GrantFlags {
  action?: string[];
  resource: string[];
}

/** Changes all of the roles or none, and only then prints the lines that `apply` returned. */
async function forEachRole(
  roles: string[],
  apply: (session: Session, role: string) => Promise<string[]>,
): Promise<void> {
  const lines: string[] = [];
  await withSession((session) =>
    session.transaction(async () => {
      for (const role of roles) lines.push(...(await apply(session, role)));
    }),
  );
  lines.forEach(say);
}

function namedGrants(actions: string[], resources: string[]): Grant[] {
  return actions
    .flatMap((action) => action.split(","))
    .flatMap((action) => resources.flatMap((resource) => grantOf(action, resource) ?? []));
}

function addPermissions(roles: string[], { action = [], resource }: GrantFlags): Promise<void> {
  const grants = namedGrants(action, resource);
  return forEachRole(roles, async (session, role) => {
    // With every pair skipped, nothing else would notice a mistyped role.
    if (grants.length === 0 && !(await hasRole(session, role)))
      throw new Error(`There is no role '${role}'.`);
    for (const grant of grants) await session.call("grant_permission", { role, ...grant });
    const unknown = await session.column(
      "select unnest($1::text[]) except select dag_id from millrace.dags",
      grants.flatMap((grant) => grant.dag_id ?? []),
    );
    for (const dagId of unknown) remark(`There is no DAG '${dagId}' yet. The grant holds once there is.`);
    return grants.map((grant) => `Role ${role} now has ${describeGrant(grant)}`);
  });
}

async function heldGrants(session: Session, role: string, resources: string[]): Promise<Grant[]> {
  const grants = await session.rows<Grant>(
    `select permission, dag_id, tag from millrace.role_permissions
     where lower(role) = lower($1) and ${RESOURCE_SQL} = any ($2)`,
    role,
    resources,
  );
  if (grants.length > 0) return grants;
  throw new Error(`The role ${role} has nothing on ${resources.join(", ")}. See \`millrace roles list -p\`.`);
}

function deletePermissions(roles: string[], { action, resource }: GrantFlags): Promise<void> {
  const named = action && namedGrants(action, resource);
  return forEachRole(roles, async (session, role) => {
    const grants = named ?? (await heldGrants(session, role, resource));
    for (const grant of grants) await session.call("revoke_permission", { role, ...grant });
    return grants.map((grant) => `Role ${role} no longer has ${describeGrant(grant)}`);
  });
}

async function exportRoles(file: string): Promise<void> {
  const rows = await withSession((session) => session.rows(grantsWhere("not is_built_in")));
  await exportJsonFile(file, rows, count(new Set(rows.map(({ name }) => name)).size, "role"));
}

function printQuery(query: string, options: OutputOptions): Promise<void> {
  return withSession(async (session) => printRows(await session.rows(query), options));
}

export function registerRoles(program: Command): void {
  const roles = program.command("roles").description("Manage roles, which say what their users may do");
  const resourceFlag = [
    "-r, --resource <resource...>",
    "DAG:<id>, TAG:<tag>, all, or one of Airflow's",
  ] as const;
  const actionFlag = "-a, --action <permission...>";

  roles
    .command("list")
    .description("List the roles")
    .option("-p, --permission", "with what each may do")
    .addOption(outputOption())
    .action((options: OutputOptions & { permission?: boolean }) =>
      printQuery(options.permission ? grantsWhere("true") : ROLES, options),
    );

  roles
    .command("permissions")
    .description("List the permissions that a role can be given")
    .addOption(outputOption())
    .action((options: OutputOptions) => printQuery("select * from millrace.permissions order by 1", options));

  roles
    .command("create <role...>")
    .description("Create roles that may do nothing yet")
    .action((names: string[]) =>
      forEachRole(names, async (session, role) => {
        if (await hasRole(session, role)) return [`Role ${role} exists already`];
        await session.call("create_role", { role });
        return [`Role ${role} created`];
      }),
    );

  roles
    .command("delete <role...>")
    .description("Delete custom roles, and take them from their users")
    .action((names: string[]) =>
      forEachRole(names, async (session, role) => {
        await session.call("delete_role", { role });
        return [`Role ${role} deleted`];
      }),
    );

  roles
    .command("add-perms <role...>")
    .description("Give custom roles permissions")
    .requiredOption(actionFlag, "from `roles permissions`, or Airflow's, such as can_read")
    .requiredOption(...resourceFlag)
    .action(addPermissions);

  roles
    .command("del-perms <role...>")
    .description("Take permissions from custom roles")
    .option(actionFlag, "by default, all that they have on the resource")
    .requiredOption(...resourceFlag)
    .action(deletePermissions);

  roles
    .command("import <file>")
    .description("Create the roles of a JSON file in Airflow's format, all or none")
    .action(async (file: string) => {
      const { importRoles } = await import("./accounts/files.ts");
      say(`Imported ${count(await withSession((session) => importRoles(session, file)), "role")}`);
    });

  roles
    .command("export <file>")
    .description("Write the custom roles to a JSON file, or with - to stdout")
    .addOption(new Option("-p, --pretty").hideHelp())
    .action(exportRoles);
}
