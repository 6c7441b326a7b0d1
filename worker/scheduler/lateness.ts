import { call } from "../../db/client/call.ts";
import type { Db } from "../../db/client/connect.ts";

/** Raises and closes the alarms that are due. Then it throws if some DAG's could not be judged. */
export async function checkLateness(db: Db): Promise<void> {
  const unjudged = await call(db, "check_lateness", {});
  if (!unjudged?.length) return;
  throw new Error(
    `PostgreSQL doesn't know the time zone of ${unjudged.join(", ")}, so a time of day raises no alarm there. ` +
      "Choose a name from pg_timezone_names, or update the server's time zone data.",
  );
}
