import { context, type FieldArgs, sideEffect, type Step } from "postgraphile/grafast";
import { extendSchema, gql } from "postgraphile/utils";
import { call } from "../../../../db/client/call.ts";
import type { Db } from "../../../../db/client/connect.ts";
import { parseEntries, storeEntries } from "../../../../db/client/secrets/entries.ts";
import { type Keyring, saveVariable } from "../../../../db/client/secrets/index.ts";
import { variableOf } from "../../../../db/client/secrets/variable-entry.ts";
import { uploadedBytes } from "../../upload.ts";
import type { Caller } from "../caller.ts";
import { refusal } from "../errors.ts";

const mostEntries = 5000;

const typeDefs = gql`
  "What an import does with one entry of its file."
  type ImportedVariable {
    key: String!
    "created, replaced or skipped."
    outcome: String!
    isSecret: Boolean!
  }

  extend type Mutation {
    "Sets the variables of a file, all or none, as the command line's import does."
    importVariables(
      "Ends in .json, .yaml, .yml or .env."
      filename: String!
      "The file's bytes."
      base64: String!
      "Leaves the variables that exist as they are."
      skipExisting: Boolean
      "Checks every entry, and changes nothing."
      dryRun: Boolean
    ): [ImportedVariable!]
  }
`;

interface Upload {
  filename: string;
  base64: string;
  skipExisting?: boolean | null;
  dryRun?: boolean | null;
}

interface Imported {
  key: string;
  outcome: "created" | "replaced" | "skipped";
  isSecret: boolean;
}

async function secrecyByKey(db: Db): Promise<Map<string | null, boolean | null>> {
  const rows = await db.selectFrom("millrace.variables").select(["key", "is_secret"]).execute();
  return new Map(rows.map((row) => [row.key, row.is_secret]));
}

async function store(db: Db, keyring: Keyring, upload: Upload): Promise<Imported[]> {
  const { filename, base64, skipExisting } = upload;
  // SQL refuses someone who may not edit variables, before any work goes into their file.
  await call(db, "sealing_brief", { kind: "variable", name: "import" });
  const bytes = uploadedBytes(base64, (message) => refusal("BAD_USER_INPUT", message));
  const entries = parseEntries(filename, bytes);
  if (entries.length > mostEntries) {
    const message = `${filename} has ${entries.length} variables, and the limit is ${mostEntries}`;
    throw refusal("LIMIT_EXCEEDED", message, "Use `millrace variables import`.");
  }
  const before = await secrecyByKey(db);
  await storeEntries(filename, entries, async (key, entry) => {
    const change = { ...variableOf(key, entry), mustExist: skipExisting ? false : undefined };
    if (skipExisting && before.has(key)) return false;
    await saveVariable((name, values) => call(db, name, values), keyring, change);
    return true;
  });
  const after = await secrecyByKey(db);
  return entries.map(([key]) => ({
    key,
    outcome: !before.has(key) ? "created" : skipExisting ? "skipped" : "replaced",
    isSecret: after.get(key) === true,
  }));
}

/** A dry run is the real import, rolled back, so the two can't disagree. */
async function importVariables(caller: Caller, upload: Upload): Promise<Imported[]> {
  const rollBack = new Error("A dry run");
  let imported: Imported[] = [];
  try {
    await caller.act(async (db) => {
      imported = await store(db, caller.services.keyring, upload);
      if (upload.dryRun) throw rollBack;
    });
  } catch (error) {
    if (error !== rollBack) throw error;
  }
  return imported;
}

export const variableImport = extendSchema(() => {
  const plan = (_root: Step, args: FieldArgs): Step =>
    sideEffect([context().get("caller"), args.getRaw()], ([caller, upload]) =>
      importVariables(caller, upload as Upload),
    );
  return { typeDefs, objects: { Mutation: { plans: { importVariables: plan } } } };
}, "MillraceVariableImportPlugin");
