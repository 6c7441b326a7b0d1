import { z } from "@hono/zod-openapi";
import { sql } from "kysely";
import { call } from "../../../../db/client/call.ts";
import {
  bool,
  columns,
  type Fields,
  int,
  listOf,
  maybe,
  object,
  orNull,
  string,
  strings,
  time,
} from "../layer/fields.ts";
import { equals, pattern } from "../layer/filters.ts";
import { flag, moment, optional, text } from "../layer/inputs.ts";
import { one, resource } from "../layer/resource.ts";
import { getRoute, listRoute, route } from "../layer/route.ts";

const userFields: Fields = {
  username: string("x.username"),
  ...columns(maybe(string), "email", "first_name", "last_name", "database_login", "sso_issuer"),
  ...columns(bool, "is_active", "has_password"),
  roles: strings("x.roles"),
  created_at: time("x.created_at"),
};

const users = resource({
  noun: "user",
  plural: "users",
  from: "millrace.users",
  fields: userFields,
  order: "x.username",
});

const me = resource({
  ...users,
  noun: "caller",
  fields: {
    ...userFields,
    permissions: listOf(
      object({ permission: string("p.permission"), dag_id: orNull(string("p.dag_id")) }),
      "millrace.my_permissions p order by p.permission, p.dag_id",
    ),
  },
});

const tokens = resource({
  noun: "token",
  plural: "tokens",
  from: "millrace.tokens",
  fields: {
    token_id: int("x.token_id"),
    ...columns(string, "username", "kind"),
    name: orNull(string("x.name")),
    created_at: time("x.created_at"),
    expires_at: orNull(time("x.expires_at")),
  },
  order: "x.token_id",
});

const profile = {
  roles: optional(z.array(text)),
  email: optional(text),
  first_name: optional(text),
  last_name: optional(text),
};

export const userRoutes = [
  route("GET /me", {
    id: "get_me",
    summary: "See who you are and what you may do",
    reply: me.schema,
    run: ({ db }) => one(db, me, {}, [sql`x.is_me`]),
  }),
  listRoute(
    "/users",
    users,
    { id: "get_users", summary: "List users, or without manage_users, yourself" },
    { username_pattern: pattern("x.username") },
  ),
  route("POST /users", {
    id: "post_user",
    summary: "Create a user",
    body: z.strictObject({ username: text, password: optional(text), ...profile }),
    status: 201,
    reply: users.schema,
    async run({ db, body }) {
      await call(db, "create_user", body);
      return one(db, users, { username: body.username });
    },
  }),
  getRoute("/users/{username}", users, { id: "get_user", summary: "Get a user" }),
  route("PATCH /users/{username}", {
    id: "patch_user",
    summary: "Change what is given. roles replaces the user's roles",
    body: z.strictObject({ ...profile, is_active: optional(flag), database_login: text.nullish() }),
    reply: users.schema,
    async run({ db, params: { username }, body: { database_login, ...changes } }) {
      await call(db, "update_user", { username, ...changes });
      if (database_login !== undefined) await call(db, "link_login", { username, database_login });
      return one(db, users, { username });
    },
  }),
  route("PUT /users/{username}/password", {
    id: "set_password",
    summary: "Set a password, and end the user's sessions. Your own takes current_password",
    body: z.strictObject({ password: text.nullable(), current_password: optional(text) }),
    run: async ({ db, params: { username }, body }) =>
      void (await call(db, "set_password", { username, ...body })),
  }),
  route("DELETE /users/{username}", {
    id: "delete_user",
    summary: "Delete a user",
    run: async ({ db, params: { username } }) => void (await call(db, "delete_user", { username })),
  }),
  listRoute(
    "/tokens",
    tokens,
    { id: "get_tokens", summary: "List sessions and API tokens" },
    { username: equals("x.username"), kind: equals("x.kind") },
  ),
  route("POST /tokens", {
    id: "post_token",
    summary: "Create an API token, which is shown only now",
    body: z.strictObject({ name: text, expires_at: optional(moment), username: optional(text) }),
    status: 201,
    reply: z.strictObject({ access_token: z.string() }),
    run: async ({ db, body }) => JSON.stringify({ access_token: await call(db, "create_token", body) }),
  }),
  route("DELETE /tokens/{token_id}", {
    id: "delete_token",
    summary: "End a session or an API token",
    run: async ({ db, params: { token_id } }) => void (await call(db, "revoke_token", { token_id })),
  }),
];
