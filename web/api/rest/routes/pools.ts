import { z } from "@hono/zod-openapi";
import { sql } from "kysely";
import { call } from "../../../../db/client/call.ts";
import { columns, int, orNull, string } from "../layer/fields.ts";
import { flag, integer, optional, text } from "../layer/inputs.ts";
import { column, resource } from "../layer/resource.ts";
import { storeRoutes } from "../layer/store.ts";
import { no, zero } from "../resources/dags.ts";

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
  },
  order: "x.name",
  orderings: { pool: "x.name" },
});

const pool = z.strictObject({
  name: text,
  slots: integer.describe("-1 is unlimited."),
  description: text.nullish(),
  include_deferred: optional(flag.refine((includes) => !includes, "A deferred task never holds a slot")),
});

export const poolRoutes = storeRoutes<z.output<typeof pool>>({
  of: pools,
  parameter: "pool_name",
  nameField: "name",
  nameColumn: "x.name",
  entity: pool,
  // Airflow's document calls the name `pool` here, and its server takes both.
  patch: pool.extend({ name: optional(text), pool: optional(text), slots: optional(integer) }),
  async save({ db }, name, { slots, description }, mustExist) {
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
  },
  remove: (db, name) => call(db, "delete_pool", { name }),
});
