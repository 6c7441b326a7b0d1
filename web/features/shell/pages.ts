import {
  Boxes,
  Braces,
  Cable,
  CalendarDays,
  Database,
  House,
  KeyRound,
  ListChecks,
  type LucideIcon,
  PlayCircle,
  ScrollText,
  Server,
  Shield,
  Stamp,
  Users,
  Workflow,
} from "lucide-react";
import { type Permission, useCan } from "@/data/session.ts";
import { paths } from "@/ui/paths.ts";
import { useT } from "./messages.ts";

const pages = [
  ["home", House, "work", null],
  ["dags", Workflow, "work", "read_dags"],
  ["runs", PlayCircle, "work", "read_dags"],
  ["taskInstances", ListChecks, "work", "read_dags"],
  ["approvals", Stamp, "work", "read_dags"],
  ["assets", Database, "work", "read_dags"],
  ["calendars", CalendarDays, "work", null],
  ["pools", Boxes, "admin", "read_pools"],
  ["variables", Braces, "admin", "read_variables"],
  ["connections", Cable, "admin", "read_connections"],
  ["workers", Server, "admin", "read_system"],
  ["users", Users, "admin", "manage_users"],
  ["roles", Shield, "admin", "manage_users"],
  ["auditLog", ScrollText, "admin", "read_audit_log"],
  ["tokens", KeyRound, "account", null],
] as const satisfies [keyof typeof paths, LucideIcon, string, Permission | null][];

export interface Page {
  label: string;
  href: string;
  icon: LucideIcon;
  section: (typeof pages)[number][2];
}

/** The pages that the user may open. */
export function usePages(): Page[] {
  const t = useT();
  const can = useCan();
  return pages
    .filter(([, , , needs]) => needs === null || can(needs))
    .map(([name, icon, section]) => ({ label: t(name), href: paths[name], icon, section }));
}
