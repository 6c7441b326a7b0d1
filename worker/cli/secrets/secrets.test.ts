import { readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { parse } from "yaml";
import { useInstallation } from "../../test-support/installation.ts";
import { millraceIn } from "../test-support/millrace.ts";
import { readEntries } from "./entries-file.ts";

const fixture = (name: string) => join(import.meta.dirname, "../fixtures", name);
const read = (file: string) => readFileSync(file, "utf8");

function useSite() {
  const site = useInstallation({ scheduler: false, worker: false });
  const write = (name: string, text: string) => (writeFileSync(site.path(name), text), site.path(name));
  return { site, write, ...millraceIn(site) };
}

describe("connections", () => {
  const { site, write, ok, fails, json } = useSite();

  test("each of Airflow's exports comes back as it was, in a private file", async () => {
    await ok(["connections", "import", fixture("connections.env")]);
    write("out.json", "readable by all");
    await Promise.all(["json", "yaml", "env"].map((ending) => ok(`connections export out.${ending}`)));
    expect(read(site.path("out.env"))).toBe(read(fixture("connections.env")));
    for (const ending of ["json", "yaml"]) {
      expect(parse(read(site.path(`out.${ending}`)))).toEqual(parse(read(fixture(`connections.${ending}`))));
      expect(await readEntries(fixture(`connections.${ending}`))).toEqual(
        await readEntries(site.path("out.json")),
      );
      expect(statSync(site.path(`out.${ending}`)).mode & 0o777).toBe(0o600);
    }
    await site.rows("select millrace.set_connection('prod_db', host => 'elsewhere', password => '')");
    await ok(["connections", "import", "--overwrite", fixture("connections.yaml")]);
    expect(JSON.parse(await ok("connections export -"))).toEqual(
      JSON.parse(read(fixture("connections.json"))),
    );
  });

  test.each([
    ["env", "# ours", (text: string) => `export ${text.replace("=", ' = "').trim()}" # main\n`],
    ["yaml", "# ours", String],
    ["json", "// ours", String],
  ])(
    "a .%s file reads the same with a BOM, CRLF, comments and blank lines",
    async (ending, comment, restyle) => {
      const clean = fixture(`connections.${ending}`);
      const saved = `\uFEFF${comment}\n\n${restyle(read(clean))}\n\n`.replaceAll("\n", "\r\n");
      expect(await readEntries(write(`saved.${ending.toUpperCase()}`, saved))).toEqual(
        await readEntries(clean),
      );
    },
  );

  test.each([
    ["a.env", "a=http://\nhunter2", "line 2 is not NAME=value"],
    ["b.env", "a=http://\na=http://:hunter2@", "line 2 sets 'a' again"],
    ["c.yaml", "a:\n  password: *hunter2", "line 2 starts with *"],
    ["d.yaml", "a:\n  password: !hunter2", "line 2"],
    ["twice.yaml", "a: hunter1\na: hunter2", "line 2 (duplicate key)"],
    ["e.json", '{"a": {"password": hunter2}}', "not valid JSON"],
  ])("the bad file %s is refused without being quoted", async (name, text, reason) => {
    const { message } = await readEntries(write(name, text)).catch((error) => error);
    expect(message).toContain(reason);
    expect(message).not.toContain("hunter");
  });

  test("one bad entry is named, and stops the whole import", async () => {
    write("bad.yaml", "good: http://a\nbad id: http://b\n");
    expect(await fails("connections import bad.yaml")).toContain("the entry 'bad id'");
    expect(await site.column("select conn_id from millrace.connections")).toEqual(["prod_db"]);
  });

  test("one that is added is shown masked, and only the owner with the key sees more", async () => {
    await ok(
      `connections add api --conn-type http --conn-password 007-bond --conn-extra '{"api_key": "key-one"}'`,
    );
    const op = await site.createLogin();
    await site.rows("select millrace.create_user('op', roles => '{Op}')");
    await site.rows("select millrace.link_login('op', $1)", [op.name]);
    const [masked, whole, again, asOp, keyless] = await Promise.all([
      json("connections get api"),
      json("connections get api --show-secrets"),
      fails("connections add api --conn-uri http://"),
      fails("connections export -", 1, { env: { MILLRACE_DATABASE_URL: op.url } }),
      fails("connections export -", 1, { env: { MILLRACE_HOME: site.path("elsewhere") } }),
    ]);
    expect(masked).toMatchObject([{ password: "***", get_uri: "http://:***@/?api_key=***" }]);
    expect(whole).toMatchObject([{ password: "007-bond", extra_dejson: { api_key: "key-one" } }]);
    expect(again).toContain("already exists");
    expect(asOp).toContain("Only the login that owns the database");
    expect(keyless).toContain("MILLRACE_SECRET_KEY is not set");
  });
});

describe("variables", () => {
  const { site, write, ok, fails } = useSite();

  test("Airflow's export comes back as it was, and so do values that look like something else", async () => {
    const odd = {
      marked: { is_secret: true, value: "hush" },
      quoted: '"text"',
      wrapper: { value: { value: 1, unit: "kg" } },
      spaced: " 1",
      empty: "",
    };
    const all = { ...JSON.parse(read(fixture("variables.json"))), ...odd };
    await ok([
      "variables",
      "import",
      write("all.json", JSON.stringify(all).replace(/}$/, ',"big":12345678901234567890}')),
    ]);
    const exported = await ok("variables export -");
    expect(JSON.parse(exported)).toEqual({ ...all, big: expect.any(Number) });
    expect(exported).toContain("12345678901234567890");
    expect(
      await site.column("select key from millrace.variables where is_secret order by lower(key)"),
    ).toEqual(["marked", "SLACK_TOKEN"]);
  });

  test("an import can refuse or skip keys that exist", async () => {
    write("more.env", "fresh=1\nBUCKET=other\n");
    expect(await fails("variables import more.env -a fail")).toContain("the entry 'BUCKET'");
    expect(await ok("variables import more.env -a skip")).toBe("Imported 1 variable\n");
    expect(await site.value("select value from millrace.variables where key = 'BUCKET'")).toBe("archive");
  });

  test("a rotation to a configured key needs the old one, and then no longer", async () => {
    const [newKey, oldKey] = ["n".repeat(44), read(site.path(".millrace/secret-key")).trim()];
    const withKeys = (...keys: string[]) => ({ env: { MILLRACE_SECRET_KEY: keys.join(",") } });
    await ok("variables set piped --secret --stdin", { input: "from a pipe\n" });
    expect(await fails("rotate-secret-key", 1, withKeys(newKey))).toContain("does not match");
    expect(await ok("rotate-secret-key", withKeys(newKey, oldKey))).toContain("Encrypted 3 values");
    expect(await ok("variables get piped", withKeys(newKey))).toBe("from a pipe\n");
  });
});
