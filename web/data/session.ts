import { createContext, use } from "react";
import { graphql } from "./graphql.ts";
import { type Query, useLoad } from "./query.ts";
import { allPages, request } from "./request.ts";

export type Permission =
  | `${"read" | "trigger" | "operate" | "delete"}_dags`
  | `${"read" | "edit"}_${"pools" | "variables" | "connections"}`
  | `${"read" | "operate"}_system`
  | "edit_calendars"
  | "read_audit_log"
  | "emit_asset_events"
  | "manage_users";

export interface Session {
  username: string;
  roles: (string | null)[];
  hasPassword: boolean;
  /** For each permission held, the DAGs that it is held for, or true for everywhere. */
  grants: Record<string, true | string[]>;
}

const Me = graphql(`
  query Me {
    me {
      username
      roles
      hasPassword
    }
  }
`);
const MyPermissions = graphql(`
  query MyPermissions($after: Cursor) {
    myPermissions(first: 1000, after: $after) {
      nodes {
        permission
        dagId
      }
      pageInfo {
        hasNextPage
        endCursor
      }
    }
  }
`);

async function loadSession(): Promise<Session> {
  const [{ me }, rows] = await Promise.all([
    request(Me, {}),
    allPages(async (after) => (await request(MyPermissions, { after })).myPermissions),
  ]);
  const grants: Session["grants"] = {};
  for (const { permission, dagId } of rows) {
    const held = (grants[permission] ??= []);
    if (dagId === null) grants[permission] = true;
    else if (held !== true) held.push(dagId);
  }
  return { ...me, grants };
}

export function useSessionQuery(): Query<Session> {
  return useLoad(["session"], loadSession, { refreshMs: 5000 });
}

export const SessionContext = createContext<Session>({
  username: "",
  roles: [],
  hasPassword: false,
  grants: {},
});

export function useSession(): Session {
  return use(SessionContext);
}

/** Without a DAG: whether the user holds the permission for any. It only hides controls; PostgreSQL decides. */
export function useCan(): (permission: Permission, dagId?: string) => boolean {
  const { grants } = useSession();
  return (permission, dagId) => {
    const held = grants[permission];
    return held === true || (held !== undefined && (dagId === undefined || held.includes(dagId)));
  };
}
