// The settings that only the webserver reads, so that a mistake in them stops no other command.
import type { Definition } from "./settings.ts";

export interface OidcSettings {
  issuer: string;
  clientId: string;
  /** Empty for a public client. */
  clientSecret: string;
  rolesByGroup: Map<string, string[]>;
  groupsClaim: string;
  scopes: string;
  label: string;
}

export interface WebSettings {
  /** Undefined unless it has been set, since the webserver knows its own address better than the default does. */
  baseUrl: string | undefined;
  trustedProxies: number;
  oidc: OidcSettings | undefined;
}

const MAX_PROXIES = 10;
const ROLES_EXAMPLES = 'data-team=Op,analysts=Viewer or {"data-team": ["Op"]}';

export const TRUSTED_PROXIES: Definition<number> = {
  name: "MILLRACE_TRUSTED_PROXIES",
  fallback: "0",
  parse(text) {
    if (/^\d+$/.test(text) && Number(text) <= MAX_PROXIES) return Number(text);
    throw new Error(`must be how many proxies a request passes, from 0 to ${MAX_PROXIES}, not "${text}".`);
  },
};

export const OIDC: { [Key in keyof OidcSettings]: Definition<OidcSettings[Key]> } = {
  issuer: { name: "MILLRACE_OIDC_ISSUER", fallback: "", parse: parseIssuer },
  clientId: { name: "MILLRACE_OIDC_CLIENT_ID", fallback: "", parse: (text) => text },
  clientSecret: { name: "MILLRACE_OIDC_CLIENT_SECRET", fallback: "", parse: (text) => text },
  rolesByGroup: { name: "MILLRACE_OIDC_ROLES", fallback: "", parse: parseRoles },
  groupsClaim: { name: "MILLRACE_OIDC_GROUPS_CLAIM", fallback: "groups", parse: (text) => text },
  scopes: { name: "MILLRACE_OIDC_SCOPES", fallback: "openid profile email", parse: parseScopes },
  label: { name: "MILLRACE_OIDC_LABEL", fallback: "Single sign-on", parse: (text) => text },
};

function parseIssuer(text: string): string {
  if (text === "") return text;
  const url = URL.parse(text);
  const isLoopback = /^(localhost|127(\.\d+){3}|\[::1\])$/.test(url?.hostname ?? "");
  const isSafe = url?.protocol === "https:" || (url?.protocol === "http:" && isLoopback);
  // Given the document's own address, the client would not check the issuer that it names.
  if (isSafe && !url.username) return text.replace(/\/\.well-known\/openid-configuration$/, "");
  throw new Error("must be an address such as https://id.example.com. Plain http works only on loopback.");
}

function parseScopes(text: string): string {
  return [...new Set(["openid", ...text.split(/[\s,]+/).filter(Boolean)])].join(" ");
}

function parseRoles(text: string): Map<string, string[]> {
  const roles = new Map<string, string[]>();
  for (const [group, role, ...rest] of pairsOf(text)) {
    if (!isName(group) || !isName(role) || rest.length > 0)
      throw new Error(`must look like ${ROLES_EXAMPLES}.`);
    roles.set(group, [...(roles.get(group) ?? []), role]);
  }
  return roles;
}

function isName(value: unknown): value is string {
  return typeof value === "string" && value !== "";
}

/** JSON is for the names of LDAP groups, which have commas and equals signs in them. */
function pairsOf(text: string): unknown[][] {
  if (!text.startsWith("{")) {
    const entries = text.split(",").filter((entry) => entry.trim());
    return entries.map((entry) => entry.split("=").map((part) => part.trim()));
  }
  try {
    const mapping = Object.entries(JSON.parse(text) as Record<string, unknown>);
    return mapping.flatMap(([group, roles]) => [roles].flat().map((role) => [group, role]));
  } catch (cause) {
    throw new Error(`is not JSON. It must look like ${ROLES_EXAMPLES}.`, { cause });
  }
}
