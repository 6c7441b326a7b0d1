import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { homedir, tmpdir } from "node:os";
import path from "node:path";
import * as fc from "fast-check";
import { afterEach, beforeEach, expect, test, vi } from "vitest";
import { describeSettings, loadSettings, loadWebSettings, maskPasswords } from "./settings.ts";

const realEnvironment = process.env;
let project;
const writeEnvFile = (content) => writeFileSync(path.join(project, ".env"), content);

beforeEach(() => {
  project = realpathSync(mkdtempSync(path.join(tmpdir(), "millrace-settings-")));
  writeFileSync(path.join(project, "package.json"), "{}");
  vi.spyOn(process, "cwd").mockReturnValue(path.join(project, "sub"));
  process.env = {};
});

afterEach(() => {
  process.env = realEnvironment;
  vi.restoreAllMocks();
  rmSync(project, { recursive: true });
});

test("defaults lie in the nearest folder with a package.json", () => {
  expect(loadSettings()).toEqual({
    projectFolder: project,
    databaseUrl: undefined,
    dagsFolder: path.join(project, "dags"),
    homeFolder: path.join(project, ".millrace"),
    leaseSeconds: 60,
    baseUrl: "http://127.0.0.1:8080",
    pauseNewDags: false,
    loadTimeoutSeconds: 30,
    logLevel: "info",
  });
});

test("the environment wins over a .env with a BOM and CRLF, whose other names reach process.env", () => {
  writeEnvFile(
    '\uFEFFMILLRACE_LEASE_SECONDS=5\r\nMILLRACE_LOG_LEVEL=debug\r\nTOKEN="a b"\r\nREGION=east\r\n',
  );
  process.env = { MILLRACE_LOG_LEVEL: "WARNING", REGION: "west" };
  expect(loadSettings()).toMatchObject({ leaseSeconds: 5, logLevel: "warn" });
  expect(process.env).toEqual({ MILLRACE_LOG_LEVEL: "WARNING", REGION: "west", TOKEN: "a b" });
});

test("a relative folder starts from where it was written, and ~ is the user's home", () => {
  writeEnvFile("MILLRACE_DAGS=flows");
  process.env.MILLRACE_HOME = "state";
  expect(loadSettings()).toMatchObject({
    dagsFolder: `${project}/flows`,
    homeFolder: `${project}/sub/state`,
  });
  process.env.MILLRACE_HOME = "~/state";
  expect(loadSettings().homeFolder).toBe(`${homedir()}/state`);
});

test("a Python environment named .env is ignored, and a file that is not UTF-8 is refused", () => {
  mkdirSync(path.join(project, ".env"));
  expect(loadSettings().leaseSeconds).toBe(60);
  rmSync(path.join(project, ".env"), { recursive: true });
  writeEnvFile(Buffer.from("\uFEFFMILLRACE_DAGS=flows", "utf16le"));
  expect(loadSettings).toThrow("UTF-16");
  writeEnvFile(Buffer.from("MILLRACE_DAGS=café", "latin1"));
  expect(loadSettings).toThrow("not text in UTF-8");
});

test.each([
  ["postgresql+psycopg2://u:p@db/name", "postgresql://u:p@db/name"],
  ["postgres://u@/name?host=/run/postgresql", "postgres://u@/name?host=/run/postgresql"],
])("the database URL %s is read as %s", (written, read) => {
  process.env.MILLRACE_DATABASE_URL = written;
  expect(loadSettings().databaseUrl).toBe(read);
});

test.each([
  ["MILLRACE_DATABASE_URL", "mysql://u:hunter2@db/name"],
  ["MILLRACE_DATABASE_URL", "postgres://u:hunter2/x@db/name"],
  ["MILLRACE_LEASE_SECONDS", "0"],
  ["MILLRACE_LOAD_TIMEOUT_SECONDS", "30s"],
  ["MILLRACE_BASE_URL", "localhost:8080"],
  ["MILLRACE_PAUSE_NEW_DAGS", "maybe"],
  ["MILLRACE_LOG_LEVEL", "constructor"],
])("%s=%s is refused by name and place, without showing a password", (name, value) => {
  writeEnvFile(`${name}=${value}`);
  expect(loadSettings).toThrow(`${name} (set in ${project}/.env) must`);
  expect(loadSettings).not.toThrow("hunter2");
});

test("the description gives each source and no secret", () => {
  writeEnvFile(
    `MILLRACE_SECRET_KEY=hunter2\nMILLRACE_SECRETS_BACKEND=./vault.js\nMILLRACE_SECRETS_BACKEND_OPTIONS={"a": "hunter2"}`,
  );
  process.env.MILLRACE_DATABASE_URL = "postgres://u:hunter2@db/name?sslpassword=hunter2&sslmode=require";
  loadSettings();
  expect(describeSettings()).toEqual(
    expect.arrayContaining([
      {
        name: "MILLRACE_DATABASE_URL",
        value: "postgres://u:***@db/name?sslpassword=***&sslmode=require",
        source: "environment",
      },
      { name: "MILLRACE_SECRET_KEY", value: "***", source: ".env" },
      { name: "MILLRACE_SECRETS_BACKEND", value: "./vault.js", source: ".env" },
      { name: "MILLRACE_SECRETS_BACKEND_OPTIONS", value: "***", source: ".env" },
      { name: "MILLRACE_LEASE_SECONDS", value: "60", source: "default" },
    ]),
  );
});

test("any password is masked whole", async () => {
  const masked = (password) => maskPasswords(`postgres://me@corp:${password}@db/name`);
  await fc.assert(
    fc.property(fc.string(), (password) => masked(password) === "postgres://me@corp:***@db/name"),
    { seed: 1 },
  );
});

const SSO =
  "MILLRACE_OIDC_ISSUER=https://id.example/.well-known/openid-configuration\nMILLRACE_OIDC_CLIENT_ID=m\n";

test.each([
  ["Data Team = Op, staff=Viewer,staff=sales,", { "Data Team": ["Op"], staff: ["Viewer", "sales"] }],
  [
    `'{"cn=a,ou=b": ["Op", "sales"], "staff": "Viewer"}'`,
    { "cn=a,ou=b": ["Op", "sales"], staff: ["Viewer"] },
  ],
])(
  "groups are mapped to roles by %s, and the client secret reaches no task and no list",
  (roles, mapping) => {
    writeEnvFile(`${SSO}MILLRACE_OIDC_CLIENT_SECRET=hunter2\nMILLRACE_OIDC_ROLES=${roles}`);
    expect(loadWebSettings()).toMatchObject({
      baseUrl: undefined,
      oidc: {
        issuer: "https://id.example",
        clientSecret: "hunter2",
        rolesByGroup: new Map(Object.entries(mapping)),
      },
    });
    expect(JSON.stringify([process.env, describeSettings()])).not.toContain("hunter2");
  },
);

test.each([
  ["", "also needs MILLRACE_OIDC_ROLES"],
  ["MILLRACE_OIDC_ROLES=cn=a,ou=b=Op", "must look like"],
  ["MILLRACE_OIDC_ROLES={staff: Op}", "is not JSON"],
  ["MILLRACE_OIDC_ROLES=a=Op\nMILLRACE_OIDC_ISSUER=http://127.0.0.1.example", "only on loopback"],
  ["MILLRACE_OIDC_ROLES=a=Op\nMILLRACE_TRUSTED_PROXIES=true", "how many proxies"],
])("the webserver alone refuses %j", (lines, message) => {
  writeEnvFile(SSO + lines);
  expect(loadWebSettings).toThrow(message);
  expect(loadSettings().leaseSeconds).toBe(60);
});
