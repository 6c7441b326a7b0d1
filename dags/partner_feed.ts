import {
  bash,
  branchDateTime,
  chain,
  dag,
  empty,
  fileSensor,
  timeDeltaSensor,
  timeSensor,
  variable,
} from "millrace";

dag(
  "partner_feed",
  { description: "Waits for a file, and loads it outside office hours", tags: ["example"] },
  () => {
    const file = fileSensor("arrived", {
      filepath: variable("partner_feed_path", "/var/spool/partner/*.csv"),
      interval: { seconds: 10 },
      exponentialBackoff: true,
      timeout: { minutes: 10 },
      softFail: true,
    });
    const isOfficeHours = branchDateTime("is_office_hours", {
      targetLower: "08:00",
      targetUpper: "18:00",
      useTaskLogicalDate: true,
      followTaskIdsIfTrue: "evening",
      followTaskIdsIfFalse: "now",
    });
    const load = bash("load", {
      command: 'wc -l < "$FILE"',
      env: { FILE: file },
      triggerRule: "none_failed_min_one_success",
      // Each feed builds on the one before.
      dependsOnPast: true,
      waitForDownstream: true,
      queue: "loaders",
      poolSlots: 2,
    });
    const oldFormat = bash("convert_old_format", { command: "echo converted", endDate: "2020-12-31" });

    chain(timeDeltaSensor("settled", { delta: { seconds: 5 } }), file, isOfficeHours);
    chain(isOfficeHours, [timeSensor("evening", { targetTime: "18:00" }), empty("now")], load, oldFormat);
  },
);
