import { graphql } from "@/data/graphql.ts";
import { allPages, request } from "@/data/request.ts";
import { type Grant, without } from "./rules.ts";

const Grants = graphql(`
  query Grants($role: String!, $after: Cursor) {
    role(role: $role) {
      permissions(first: 1000, after: $after) {
        nodes {
          permission
          dagId
          tag
        }
        pageInfo {
          hasNextPage
          endCursor
        }
      }
    }
  }
`);
const GrantPermission = graphql(`
  mutation GrantPermission($role: String!, $permission: String!, $dagId: String, $tag: String) {
    grantPermission(role: $role, permission: $permission, dagId: $dagId, tag: $tag) {
      role
    }
  }
`);
const RevokePermission = graphql(`
  mutation RevokePermission($role: String!, $permission: String!, $dagId: String, $tag: String) {
    revokePermission(role: $role, permission: $permission, dagId: $dagId, tag: $tag) {
      role
    }
  }
`);

export function loadGrants(role: string): Promise<Grant[]> {
  return allPages(async (after) => (await request(Grants, { role, after })).role?.permissions ?? null);
}

/** It starts from what is stored now, so after a failure part of the way, saving again does the rest. */
export async function setGrants(role: string, wanted: Grant[]): Promise<void> {
  const stored = await loadGrants(role);
  for (const grant of without(wanted, stored)) await request(GrantPermission, { role, ...grant });
  // The user may hold manage_users through this very role, so it goes last.
  const order = ({ permission }: Grant): number => Number(permission === "manage_users");
  for (const grant of without(stored, wanted).sort((a, b) => order(a) - order(b)))
    await request(RevokePermission, { role, ...grant });
}
