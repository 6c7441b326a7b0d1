import { z } from "@hono/zod-openapi";
import { sql } from "kysely";
import { call } from "../../../../db/client/call.ts";
import { columns, int, json, object, orNull, seconds, string } from "../layer/fields.ts";
import { flag, integer, numeric, optional, text } from "../layer/inputs.ts";
import { column, resource } from "../layer/resource.ts";
import { storeRoutes } from "../layer/store.ts";
import { no, zero } from "../resources/dags.ts";

const rate = object({ starts: int("x.rate_starts"), per_seconds: seconds("x.rate_period") });

const pools = resource({
  noun: "pool",
  plural: "pools",
  from: "millrace.pools",
  fields: {
    name: string("x.name"),
    slots: int("coalesce(x.slots, -1)"),
    description: orNull(string("nullif(x.description, '')")),
    include_deferred: no,
    occupied_slots: int("x.running_slots"),
    ...columns(int, "running_slots", "queued_slots"),
    scheduled_slots: zero,
    open_slots: int("coalesce(x.open_slots, -1)"),
    deferred_slots: zero,
    rate: orNull(json(`case when x.rate_starts is not null then ${rate.shown} end`, rate.schema)),
  },
  order: "x.name",
  orderings: { pool: "x.name" },
});

const pool = z.strictObject({
  name: text,
  slots: integer.describe("-1 is unlimited."),
  description: text.nullish(),
  include_deferred: optional(flag.refine((includes) => !includes, "A deferred task never holds a slot")),
  rate: z
    .strictObject({ starts: integer, per_seconds: numeric(z.number()) })
    .nullish()
    .describe("How many of its tasks may start in any such stretch. Null lifts it."),
});

export const poolRoutes = storeRoutes<z.output<typeof pool>>({
  of: pools,
  parameter: "pool_name",
  nameField: "name",
  nameColumn: "x.name",
  entity: pool,
  // Airflow's document calls the name `pool` here, and its server takes both.
  patch: pool.extend({ name: optional(text), pool: optional(text), slots: optional(integer) }),
  async save({ db }, name, { slots, description, rate }, mustExist) {
    const [current] = await column<number | null>(
      db,
      sql`select slots from millrace.pools where name = ${name}`,
    );
    await call(db, "set_pool", {
      name,
      slots: slots ?? current ?? null,
      description: description === null ? "" : description,
      must_exist: mustExist,
    });
    if (rate === undefined) return;
    const per = rate && `${rate.per_seconds.toFixed(6)} seconds`;
    await call(db, "set_pool_rate", { name, starts: rate?.starts ?? null, per });
  },
  remove: (db, name) => call(db, "delete_pool", { name }),
});
