import { call } from "../../../db/client/call.ts";
import type { Db } from "../../../db/client/connect.ts";
import type { MonitoringSettings } from "../../../db/client/monitoring-settings.ts";
import { sendLines, statsdLines, type Tallied } from "./statsd.ts";

/** Moves the counters on if that is due, and tells StatsD what was counted. */
export async function tallyMetrics(db: Db, settings: Partial<MonitoringSettings>): Promise<void> {
  const { statsd, statsdPrefix = "airflow", statsdFormat = "plain" } = settings;
  const rows = (await call(db, "tally_metrics", { with_gauges: statsd !== undefined })) as Tallied[];
  if (statsd && rows.length > 0) await sendLines(statsdLines(rows, statsdPrefix, statsdFormat), statsd);
}
