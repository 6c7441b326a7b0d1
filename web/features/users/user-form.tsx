import { Checkbox, Group, MultiSelect, TextInput } from "@mantine/core";
import type { ReactNode } from "react";
import { graphql } from "@/data/graphql.ts";
import { useLoad } from "@/data/query.ts";
import { allPages, request } from "@/data/request.ts";
import { nameInput, useFields } from "../admin/fields.ts";
import { FormDrawer, type FormProps } from "../admin/form-drawer.tsx";
import { useAdminT } from "../admin/messages.ts";
import { useT } from "./messages.ts";
import type { User } from "./users-page.tsx";

const RoleNames = graphql(`
  query RoleNames($after: Cursor) {
    roles(first: 1000, after: $after) {
      nodes {
        role
      }
      pageInfo {
        hasNextPage
        endCursor
      }
    }
  }
`);
const CreateUser = graphql(`
  mutation CreateUser(
    $username: String!
    $password: String
    $roles: [String]
    $email: String
    $firstName: String
    $lastName: String
  ) {
    createUser(
      username: $username
      password: $password
      roles: $roles
      email: $email
      firstName: $firstName
      lastName: $lastName
    ) {
      username
    }
  }
`);
const UpdateUser = graphql(`
  mutation UpdateUser(
    $username: String!
    $isActive: Boolean
    $roles: [String]
    $email: String
    $firstName: String
    $lastName: String
  ) {
    updateUser(
      username: $username
      isActive: $isActive
      roles: $roles
      email: $email
      firstName: $firstName
      lastName: $lastName
    ) {
      username
    }
  }
`);

const loadRoles = (): Promise<{ role: string }[]> =>
  allPages(async (after) => (await request(RoleNames, { after })).roles);

export function UserForm({ row, ...drawer }: FormProps<User>): ReactNode {
  const t = useT();
  const adminT = useAdminT();
  const known = useLoad(["role names"], loadRoles, { refreshMs: false });
  const { values, changed, set, text, flag } = useFields({
    username: row?.username ?? "",
    password: "",
    roles: row?.roles.filter((role) => role !== null) ?? [],
    isActive: row?.isActive ?? true,
    email: row?.email ?? "",
    firstName: row?.firstName ?? "",
    lastName: row?.lastName ?? "",
  });
  const username = values.username.trim();
  const user = { ...changed, username };
  return (
    <FormDrawer
      {...drawer}
      onSave={() => (row ? request(UpdateUser, user) : request(CreateUser, user))}
      done={adminT("saved", { name: username })}
    >
      <TextInput label={t("username")} {...nameInput(row)} {...text("username")} />
      {!row && (
        <TextInput
          label={t("password")}
          description={t("passwordHint")}
          type="password"
          autoComplete="new-password"
          {...text("password")}
        />
      )}
      <MultiSelect
        label={t("roles")}
        description={row?.ssoIssuer && t("ssoHint")}
        error={known.error?.message}
        searchable
        limit={100}
        data={known.data?.map(({ role }) => role)}
        value={values.roles}
        onChange={(roles) => set({ roles })}
      />
      <Group gap="sm" grow>
        <TextInput label={t("firstName")} autoComplete="off" {...text("firstName")} />
        <TextInput label={t("lastName")} autoComplete="off" {...text("lastName")} />
      </Group>
      <TextInput label={t("email")} inputMode="email" autoComplete="off" {...text("email")} />
      {row && !row.isMe && (
        <Checkbox label={t("active")} description={t("activeHint")} {...flag("isActive")} />
      )}
    </FormDrawer>
  );
}
