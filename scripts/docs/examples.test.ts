// Holds the manual's SQL, commands, names and links against the product. worker/testing/docs.test.ts runs its DAGs.
import { existsSync, globSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { Command } from "commander";
import { expect, test } from "vitest";
import { useDatabase } from "../../db/test-support/database.ts";
import { addCommands } from "../../worker/cli/commands.ts";
import { splitWords } from "../../worker/operators/docker/containers/command-line.ts";
import { statementsOf } from "../../worker/operators/sql/statements.ts";
import { scratchFolder } from "../../worker/test-support/scratch-dags.ts";
import { blocksOf, pages, proseOf, root, spansOf } from "./test-support/pages.ts";

const database = useDatabase();

/** Fails with every fault at once, and if there are so few examples that `find` must be missing them. */
async function checkAll(
  find: (page: string) => string[],
  least: number,
  check: (found: string, page: string) => unknown,
) {
  const examples = pages.flatMap((page) => find(page).map((found) => ({ page, found })));
  const faults: string[] = [];
  for (const { page, found } of examples) {
    try {
      await check(found, page);
    } catch (error) {
      faults.push(`${page}: ${found}: ${error.message}`);
    }
  }
  expect(faults).toEqual([]);
  expect(examples.length).toBeGreaterThan(least);
}

const matches = (text: string, pattern: RegExp) => [...text.matchAll(pattern)].map((match) => match.at(-1)!);

test("PostgreSQL can plan every query", async () => {
  const queriesOf = (page: string) =>
    [...blocksOf(page, "sql"), ...spansOf(page).filter((code) => /^select .*millrace\./.test(code))]
      .flatMap((script) => statementsOf(script, undefined, { dialect: "postgres", backslashIn: "" }))
      .filter(({ verb }) => verb === "select")
      .map(({ text }) => text);
  await checkAll(queriesOf, 70, (query) => database.rows(`explain ${query}`));
});

test("every view and function that is named exists", async () => {
  const known = await database.column(`
    select relname::text from pg_class where relnamespace = 'millrace'::regnamespace
    union select proname::text from pg_proc where pronamespace = 'millrace'::regnamespace`);
  const namesOf = (page: string) =>
    spansOf(page).flatMap((code) => matches(code, /^millrace\.(?!health_|dump$|part$)(\w+)/g));
  await checkAll(namesOf, 20, (name) => expect(known).toContain(name));
});

const family = (command: Command): Command[] => [command, ...command.commands.flatMap(family)];

/** The real commands, with nothing to do once their arguments are read. */
async function idleProgram() {
  const program = new Command()
    .enablePositionalOptions()
    .exitOverride()
    .configureOutput({ writeErr() {} });
  await addCommands(program);
  for (const command of family(program)) if (command.commands.length === 0) command.action(() => {});
  return program;
}

test("the command line takes every command in a block", async () => {
  const commandsOf = (page: string) =>
    [...blocksOf(page, "sh"), ...blocksOf(page, "console")].flatMap((script) =>
      matches(
        script.replaceAll("\\\n", ""),
        /(?:^|npx |exec .* )millrace (.*?)(?: +(?:#|\d?[<>]|\||&&)(?: .*)?)?$/gm,
      ),
    );
  await checkAll(commandsOf, 30, async (line) =>
    (await idleProgram()).parseAsync(splitWords(line), { from: "user" }),
  );
});

test("every command that the text names exists, with its flags", async () => {
  const program = await idleProgram();
  const flagsOf = (command: Command) => command.options.flatMap(({ short, long }) => [short, long]);
  const commandsOf = (page: string) =>
    spansOf(page).flatMap((code) => matches(code, /^(?:npx )?millrace ([a-z][^&]*)/g));
  await checkAll(commandsOf, 30, (line) => {
    let command = program;
    for (const word of line.trim().split(" ")) {
      if (command.commands.length === 0) break;
      const next = command.commands.find((one) => one.name() === word);
      if (!next) throw new Error(`there is no command ${word}`);
      command = next;
    }
    if (command.name() === "shell") return;
    for (const flag of matches(line, /(?<=[ [])--?[a-z][\w-]*/gi))
      expect([...flagsOf(command), "--help"]).toContain(flag);
  });
});

test("every setting that is named is read by the code", async () => {
  const code = globSync("{db,worker,web/api,scripts}/**/*.{ts,js,yaml}", { cwd: root })
    .filter((file) => !/test|node_modules/.test(file))
    .map((file) => readFileSync(join(root, file), "utf8"))
    .join("\n");
  const known = new Set(matches(code, /MILLRACE_\w+/g));
  const settingsOf = (page: string) =>
    matches([proseOf(page), ...blocksOf(page, "sh")].join("\n"), /MILLRACE_(?!VAR_|CONN_)\w+/g);
  await checkAll(settingsOf, 50, (name) => expect(known.has(name)).toBe(true));
});

test("every link leads to a file, and to a heading in it", async () => {
  const anchorOf = (heading: string) =>
    heading
      .toLowerCase()
      .replaceAll(/[^\w -]/g, "")
      .replaceAll(" ", "-");
  const linksOf = (page: string) => matches(proseOf(page), /\]\((?!https?:)([^)\s]+)\)/g);
  await checkAll(linksOf, 200, (link, page) => {
    const [file, anchor] = link.split("#");
    const target = file ? join(dirname(page), file) : page;
    if (!existsSync(join(root, target))) throw new Error("there is no such file");
    if (anchor) expect(matches(proseOf(target), /^#+ (.*)/gm).map(anchorOf)).toContain(anchor);
  });
});

const mounted = scratchFolder({
  "backend.mjs": blocksOf("docs/secrets.md", "js")[0]!,
  "variables/a%2Fb": "found\n",
});

test("the secrets backend of the manual reads its folder", async () => {
  const backend = (await import(join(mounted, "backend.mjs"))).default({ folder: mounted });
  expect([backend.variable("a/b"), backend.connection("absent")]).toEqual(["found", undefined]);
});
