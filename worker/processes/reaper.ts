// Started by a guarded child's watchdog when the parent has died.
import { killTree, markerName } from "./process-tree.ts";

killTree(Number(process.argv[2]), process.env[markerName] ?? "");
