import { spawn } from "node:child_process";
import { once } from "node:events";
import { assertCount, timed } from "../rig/timing.ts";
import { inLanes, serve } from "./child.ts";

const atOnce = 16;

async function runOnce(program: string, args: string[]): Promise<void> {
  // With Node's own pipe as stdin, bash would take itself for a remote shell and read ~/.bashrc.
  const child = spawn(program, args, { stdio: ["ignore", "pipe", "pipe"] });
  const [code] = (await once(child, "close")) as [number];
  assertCount("as the exit code", code, 0);
}

serve(async ({ count, command: [program, ...args] }: { count: number; command: [string, ...string[]] }) => {
  const ms = await timed(() => inLanes(count, atOnce, () => runOnce(program, args)));
  return (count * 1000) / ms;
});
