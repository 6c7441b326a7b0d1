import { z } from "@hono/zod-openapi";
import { call } from "../../../../db/client/call.ts";
import { bool, columns, listOf, object, orNull, string } from "../layer/fields.ts";
import { optional, text } from "../layer/inputs.ts";
import { one, resource } from "../layer/resource.ts";
import { getRoute, listRoute, route } from "../layer/route.ts";

const roles = resource({
  noun: "role",
  plural: "roles",
  from: "millrace.roles",
  fields: {
    name: string("x.role"),
    is_built_in: bool("x.is_built_in"),
    permissions: listOf(
      object({
        permission: string("p.permission"),
        dag_id: orNull(string("p.dag_id")),
        tag: orNull(string("p.tag")),
      }),
      "millrace.role_permissions p where p.role = x.role order by p.permission, p.dag_id, p.tag",
    ),
  },
  order: "x.role",
});

const permissions = resource({
  noun: "permission",
  plural: "permissions",
  from: "millrace.permissions",
  fields: { ...columns(string, "permission", "description"), is_per_dag: bool("x.is_per_dag") },
  order: "x.permission",
});

const grant = z.strictObject({ permission: text, dag_id: optional(text), tag: optional(text) });

export const roleRoutes = [
  listRoute("/permissions", permissions, {
    id: "get_permissions",
    summary: "List the permissions that a role can have",
  }),
  listRoute("/roles", roles, { id: "get_roles", summary: "List roles, or without manage_users, yours" }),
  route("POST /roles", {
    id: "post_role",
    summary: "Create a role",
    body: z.strictObject({ name: text, permissions: z.array(grant).max(1000).default([]) }),
    status: 201,
    reply: roles.schema,
    async run({ db, body: { name: role, permissions } }) {
      await call(db, "create_role", { role });
      for (const each of permissions) await call(db, "grant_permission", { role, ...each });
      return one(db, roles, { role_name: role });
    },
  }),
  getRoute("/roles/{role_name}", roles, { id: "get_role", summary: "Get a role" }),
  route("DELETE /roles/{role_name}", {
    id: "delete_role",
    summary: "Delete a custom role",
    run: async ({ db, params }) => void (await call(db, "delete_role", { role: params.role_name })),
  }),
  route("POST /roles/{role_name}/permissions", {
    id: "grant_permission",
    summary: "Give a role a permission for one DAG, for a tag, or everywhere",
    body: grant,
    reply: roles.schema,
    async run({ db, params, body }) {
      await call(db, "grant_permission", { role: params.role_name, ...body });
      return one(db, roles, params);
    },
  }),
  route("DELETE /roles/{role_name}/permissions", {
    id: "revoke_permission",
    summary: "Take back a permission, named as it was given",
    query: grant.shape,
    run: async ({ db, params, query }) =>
      void (await call(db, "revoke_permission", { role: params.role_name, ...query })),
  }),
];
