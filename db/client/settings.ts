// Every command loads this file, so it imports no package.
import { isUtf8 } from "node:buffer";
import { existsSync, readFileSync, statSync } from "node:fs";
import { homedir } from "node:os";
import path from "node:path";
import { parseEnv } from "node:util";
import { MONITORING, type MonitoringSettings } from "./monitoring-settings.ts";
import { OIDC, type OidcSettings, TRUSTED_PROXIES, type WebSettings } from "./web-settings.ts";

const LOG_LEVELS = ["trace", "debug", "info", "warn", "error", "fatal", "silent"] as const;
const AIRFLOW_LOG_LEVELS: Record<string, LogLevel> = { warning: "warn", critical: "fatal" };
const DAY_SECONDS = 86_400;
const MASK = "***";

export type LogLevel = (typeof LOG_LEVELS)[number];

export interface Settings {
  projectFolder: string;
  /** Undefined means the local cluster in `homeFolder`. */
  databaseUrl: string | undefined;
  dagsFolder: string;
  homeFolder: string;
  leaseSeconds: number;
  /** Has no trailing slash. */
  baseUrl: string;
  pauseNewDags: boolean;
  loadTimeoutSeconds: number;
  logLevel: LogLevel;
}

export interface SettingDescription {
  name: string;
  value: string;
  source: "environment" | ".env" | "default";
}

/** A setting that can't be used. The message names it, where it was set and what to write. */
export class SettingsError extends Error {
  override name = "SettingsError";
}

export interface Definition<Value> {
  name: string;
  fallback: string;
  /** Throws an error whose message finishes the sentence "NAME ...". */
  parse: (text: string, baseFolder: string) => Value;
}

type Key = Exclude<keyof Settings, "projectFolder">;

const DEFINITIONS: { [K in Key]: Definition<Settings[K]> } = {
  databaseUrl: { name: "MILLRACE_DATABASE_URL", fallback: "", parse: parseDatabaseUrl },
  dagsFolder: { name: "MILLRACE_DAGS", fallback: "dags", parse: parseFolder },
  homeFolder: { name: "MILLRACE_HOME", fallback: ".millrace", parse: parseFolder },
  leaseSeconds: { name: "MILLRACE_LEASE_SECONDS", fallback: "60", parse: parseSeconds },
  baseUrl: { name: "MILLRACE_BASE_URL", fallback: "http://127.0.0.1:8080", parse: parseBaseUrl },
  pauseNewDags: { name: "MILLRACE_PAUSE_NEW_DAGS", fallback: "false", parse: parseSwitch },
  loadTimeoutSeconds: { name: "MILLRACE_LOAD_TIMEOUT_SECONDS", fallback: "30", parse: parseSeconds },
  logLevel: { name: "MILLRACE_LOG_LEVEL", fallback: "info", parse: parseLogLevel },
};

const SERVICE_DEFINITIONS: Definition<unknown>[] = [
  ...Object.values(MONITORING),
  TRUSTED_PROXIES,
  ...Object.values(OIDC),
];

interface Project {
  folder: string;
  envFile: string;
  fileValues: NodeJS.Dict<string>;
}

/**
 * Reads the settings from the environment and then the project's `.env`.
 * Every other name in `.env` is copied to `process.env`, unless it is set there already.
 */
export function loadSettings(): Settings {
  const project = openProject();
  return {
    projectFolder: project.folder,
    databaseUrl: read(DEFINITIONS.databaseUrl, project),
    dagsFolder: read(DEFINITIONS.dagsFolder, project),
    homeFolder: read(DEFINITIONS.homeFolder, project),
    leaseSeconds: read(DEFINITIONS.leaseSeconds, project),
    baseUrl: read(DEFINITIONS.baseUrl, project),
    pauseNewDags: read(DEFINITIONS.pauseNewDags, project),
    loadTimeoutSeconds: read(DEFINITIONS.loadTimeoutSeconds, project),
    logLevel: read(DEFINITIONS.logLevel, project),
  };
}

export function loadMonitoringSettings(): MonitoringSettings {
  const project = openProject();
  const entries = Object.entries(MONITORING).map(([key, one]) => [key, read<unknown>(one, project)]);
  return Object.fromEntries(entries) as MonitoringSettings;
}

export function loadWebSettings(): WebSettings {
  const project = openProject();
  const isSet = ({ name }: Definition<unknown>): boolean => lookUp(name, project).source !== "default";
  const needed = [OIDC.issuer, OIDC.clientId, OIDC.rolesByGroup];
  const missing = needed.filter((definition) => !isSet(definition)).map(({ name }) => name);
  if (missing.length > 0 && needed.some(isSet)) {
    throw new SettingsError(`Single sign-on also needs ${missing.join(" and ")}.`);
  }
  return {
    baseUrl: isSet(DEFINITIONS.baseUrl) ? read(DEFINITIONS.baseUrl, project) : undefined,
    trustedProxies: read(TRUSTED_PROXIES, project),
    oidc: missing.length === 0 ? readOidc(project) : undefined,
  };
}

function readOidc(project: Project): OidcSettings {
  return {
    issuer: read(OIDC.issuer, project),
    clientId: read(OIDC.clientId, project),
    clientSecret: read(OIDC.clientSecret, project),
    rolesByGroup: read(OIDC.rolesByGroup, project),
    groupsClaim: read(OIDC.groupsClaim, project),
    scopes: read(OIDC.scopes, project),
    label: read(OIDC.label, project),
  };
}

/** The settings in force and where each came from, safe to print. */
export function describeSettings(): SettingDescription[] {
  const project = openProject();
  const describe = (name: string, value: string): SettingDescription => ({
    name,
    value,
    source: lookUp(name, project).source,
  });
  return [
    ...Object.values(DEFINITIONS).map((definition: Definition<Settings[Key]>) =>
      describe(definition.name, maskPasswords(String(read(definition, project) ?? "(the local cluster)"))),
    ),
    describe("MILLRACE_SECRET_KEY", process.env.MILLRACE_SECRET_KEY ? MASK : "(kept in the home folder)"),
    describe("MILLRACE_POSTGRES_BIN", process.env.MILLRACE_POSTGRES_BIN || "(found automatically)"),
    describe("MILLRACE_SECRETS_BACKEND", process.env.MILLRACE_SECRETS_BACKEND ?? ""),
    describe("MILLRACE_SECRETS_BACKEND_OPTIONS", process.env.MILLRACE_SECRETS_BACKEND_OPTIONS ? MASK : ""),
    ...SERVICE_DEFINITIONS.map(({ name, fallback }) => {
      const text = lookUp(name, project).text || fallback;
      return describe(name, text && name === OIDC.clientSecret.name ? MASK : maskPasswords(text));
    }),
  ];
}

/** Hides the password of a URL, whether it stands before the host or in the query. */
export function maskPasswords(url: string): string {
  return url
    .replace(/([?&]\w*password=)[^&]*/gi, `$1${MASK}`)
    .replace(/^(\w+:\/\/[^:/]*:).*@/s, `$1${MASK}@`);
}

function openProject(): Project {
  const folder = findProjectFolder(process.cwd()) ?? process.cwd();
  const envFile = path.join(folder, ".env");
  const fileValues = readEnvFile(envFile);
  const ownNames = [...Object.values(DEFINITIONS), ...SERVICE_DEFINITIONS].map(({ name }) => name);
  for (const [name, value] of Object.entries(fileValues)) {
    if (!ownNames.includes(name)) process.env[name] ??= value;
  }
  return { folder, envFile, fileValues };
}

function findProjectFolder(folder: string): string | undefined {
  if (existsSync(path.join(folder, "package.json"))) return folder;
  const parent = path.dirname(folder);
  return parent === folder ? undefined : findProjectFolder(parent);
}

function readEnvFile(file: string): NodeJS.Dict<string> {
  // A folder named .env is a Python virtual environment.
  if (statSync(file, { throwIfNoEntry: false })?.isDirectory() ?? true) return {};
  const bytes = readFileSync(file);
  const text = new TextDecoder().decode(bytes);
  if (text.includes("\0")) throw new SettingsError(`${file} seems to be saved as UTF-16. Save it as UTF-8.`);
  if (!isUtf8(bytes)) throw new SettingsError(`${file} is not text in UTF-8. Save it as UTF-8.`);
  return parseEnv(text);
}

function lookUp(name: string, project: Project): { text: string; source: SettingDescription["source"] } {
  const text = process.env[name] ?? project.fileValues[name] ?? "";
  if (text.trim() === "") return { text: "", source: "default" };
  return { text: text.trim(), source: text === project.fileValues[name] ? ".env" : "environment" };
}

function read<Value>({ name, fallback, parse }: Definition<Value>, project: Project): Value {
  const { text, source } = lookUp(name, project);
  try {
    return parse(text || fallback, source === "environment" ? process.cwd() : project.folder);
  } catch (error) {
    const place = source === ".env" ? project.envFile : "the environment";
    throw new SettingsError(`${name} (set in ${place}) ${(error as Error).message}`);
  }
}

function parseDatabaseUrl(text: string): string | undefined {
  if (text === "") return undefined;
  // Airflow's URLs name a Python driver: postgresql+psycopg2://...
  const url = text.replace(/^postgres(ql)?(\+\w+)?:/i, (scheme) => scheme.toLowerCase().replace(/\+\w+/, ""));
  // A socket URL may have a user and no host, which the URL standard doesn't allow.
  if (/^postgres(ql)?:\/\//.test(url) && !url.includes("#") && URL.canParse(url.replace("@/", "@host/"))) {
    return url;
  }
  throw new Error(
    "must look like postgres://user:password@host:5432/database. " +
      "In a password, write # as %23, / as %2F and ? as %3F.",
  );
}

function parseFolder(text: string, baseFolder: string): string {
  return path.resolve(baseFolder, text.replace(/^~(?=\/|$)/, homedir));
}

function parseSeconds(text: string): number {
  const seconds = Number(text);
  if (seconds > 0 && seconds <= DAY_SECONDS) return seconds;
  throw new Error(`must be a number of seconds above 0 and at most ${DAY_SECONDS}, not "${text}".`);
}

function parseBaseUrl(text: string): string {
  const url = URL.parse(text);
  if (url && /^https?:$/.test(url.protocol) && !url.search && !url.hash) return url.href.replace(/\/+$/, "");
  throw new Error(`must be an address such as https://millrace.example.com, not "${maskPasswords(text)}".`);
}

function parseSwitch(text: string): boolean {
  if (/^(true|t|yes|on|1)$/i.test(text)) return true;
  if (/^(false|f|no|off|0)$/i.test(text)) return false;
  throw new Error(`must be true or false, not "${text}".`);
}

function parseLogLevel(text: string): LogLevel {
  const name = text.toLowerCase();
  const level = LOG_LEVELS.find((known) => known === name || known === AIRFLOW_LOG_LEVELS[name]);
  if (level) return level;
  throw new Error(`must be one of ${LOG_LEVELS.join(", ")}, not "${text}".`);
}
