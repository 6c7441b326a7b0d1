import { startWorker } from "../executor/worker.ts";
import { createLogger } from "../processes/log.ts";
import { startScheduler } from "../scheduler/scheduler.ts";

const start = process.argv[2] === "worker" ? startWorker : startScheduler;
await start({
  ...JSON.parse(process.argv[3]!),
  log: createLogger(process.env.MILLRACE_LOG_LEVEL ?? "error"),
});
console.log("started");
