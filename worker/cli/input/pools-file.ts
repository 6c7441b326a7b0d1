// Airflow's format: { "name": { "slots": 3, "description": "...", "include_deferred": false } }
// A pool with a rate also has "rate_starts" and "rate_period", which Airflow passes over.
import { z } from "zod";
import { isJsonObject } from "../../../db/client/exact-json.ts";
import type { Session } from "../database/session.ts";
import { explain } from "../terminal/failure.ts";
import { remark } from "../terminal/streams.ts";
import { readJsonFile } from "./json-file.ts";

const EXAMPLE = '{"my_pool": {"slots": 3, "description": "..."}}';

const entrySchema = z.object(
  {
    slots: z.union(
      [
        z.int32(),
        z.null(),
        z
          .string()
          .trim()
          .regex(/^-?\d{1,9}$/)
          .transform(Number),
      ],
      "must be a whole number",
    ),
    description: z.string("must be text").nullish(),
    include_deferred: z.boolean("must be true or false").nullish(),
    rate_starts: z.int32("must be a whole number").nullish(),
    rate_period: z.string('must be text such as "1 minute"').nullish(),
  },
  `must look like the one in ${EXAMPLE}`,
);

type PoolEntry = z.infer<typeof entrySchema> & { name: string };

async function readEntries(file: string): Promise<[string, unknown][]> {
  const content = await readJsonFile(file);
  if (isJsonObject(content)) return Object.entries(content);
  throw new Error(`${file} must look like ${EXAMPLE}.`);
}

function badEntry(file: string, name: string, reason: string): Error {
  return new Error(`No pool was imported, because of the entry '${name}' in ${file}: ${reason}`);
}

async function readPools(file: string): Promise<PoolEntry[]> {
  return (await readEntries(file)).map(([name, entry]) => {
    const { data, error } = entrySchema.safeParse(entry);
    if (data) return { ...data, name };
    throw badEntry(
      file,
      name,
      error.issues.map(({ path, message }) => `${path.join(".") || "it"} ${message}`).join("; "),
    );
  });
}

/** An entry that says nothing of a rate, as Airflow's never do, leaves the pool's as it is. */
async function setPool(session: Session, pool: PoolEntry): Promise<void> {
  const { name, slots, description, rate_starts, rate_period } = pool;
  await session.call("set_pool", { name, slots, description });
  if (rate_starts === undefined && rate_period != null) throw new Error("rate_period needs rate_starts");
  if (rate_starts !== undefined)
    await session.call("set_pool_rate", { name, starts: rate_starts, per: rate_period ?? null });
}

/** Sets the file's pools, apart from those named in `except`, all or none. Returns their names. */
export async function importPools(session: Session, file: string, except: string[] = []): Promise<string[]> {
  const pools = (await readPools(file)).filter(({ name }) => !except.includes(name));
  await session.transaction(async () => {
    for (const pool of pools) {
      await setPool(session, pool).catch((error: unknown) => {
        throw badEntry(file, pool.name, explain(error));
      });
    }
  });
  for (const { name } of pools.filter((pool) => pool.include_deferred)) {
    remark(`The pool '${name}' sets include_deferred, which has no effect: a deferred task holds no slot.`);
  }
  return pools.map(({ name }) => name);
}
