import { execFile } from "node:child_process";
import { promisify } from "node:util";
import { timed } from "../rig/timing.ts";
import { inLanes, serve } from "./child.ts";

const atOnce = 16;
const spawn = promisify(execFile);

serve(async ({ count, command: [program, ...args] }: { count: number; command: [string, ...string[]] }) => {
  const ms = await timed(() => inLanes(count, atOnce, () => spawn(program, args)));
  return (count * 1000) / ms;
});
