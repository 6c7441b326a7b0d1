import { execFileSync, fork } from "node:child_process";
import { once } from "node:events";
import { existsSync } from "node:fs";
import path from "node:path";
import pg from "pg";
import { assertAllRan, type Contender } from "../contender.ts";
import { type ShapeName, shapes } from "../dags/shapes.ts";

/** DBOS in a process of its own, with a workflow for each run and a step for each task. */
export async function startDbos(url: string, slots: number): Promise<Contender> {
  if (!existsSync(path.join(import.meta.dirname, "node_modules"))) {
    execFileSync("npm", ["install", "--no-package-lock", "--ignore-scripts"], {
      cwd: import.meta.dirname,
      stdio: ["ignore", 2, 2],
    });
  }
  const child = fork(path.join(import.meta.dirname, "dbos-process.ts"), [url, String(slots)]);
  const exited = once(child, "exit");
  async function reply(): Promise<number> {
    const died = exited.then(() => Promise.reject(new Error("DBOS's process ended")));
    const [message] = (await Promise.race([once(child, "message"), died])) as [number];
    return message;
  }
  await reply();
  const client = new pg.Client(url);
  await client.connect();

  async function recordedSteps(): Promise<number> {
    const { rows } = await client.query<{ n: number }>(
      "select count(*)::integer as n from dbos.operation_outputs where error is null",
    );
    return rows[0]?.n ?? 0;
  }

  return {
    async time(name: ShapeName) {
      const before = await recordedSteps();
      child.send(name);
      const ms = await reply();
      assertAllRan("DBOS", (await recordedSteps()) - before, shapes[name].runs * shapes[name].tasks);
      return ms;
    },
    async stop() {
      child.kill();
      await Promise.all([client.end(), exited]);
    },
  };
}
