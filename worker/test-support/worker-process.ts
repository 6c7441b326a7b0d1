import { startWorker } from "../executor/worker.ts";
import { createLogger } from "../processes/log.ts";

await startWorker({ ...JSON.parse(process.argv[2]!), log: createLogger("error") });
console.log("started");
