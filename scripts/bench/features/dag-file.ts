import { readFile, writeFile } from "node:fs/promises";
import path from "node:path";
import type { Installation } from "../rig/installation.ts";
import { untilLoaded } from "../workloads/millrace.ts";

/** Loads a file that ends with `call`, to a function of dags/controls.ts, and waits for the DAG. */
export async function loadDagFile(site: Installation, dagId: string, call: string): Promise<void> {
  const definitions = await readFile(path.join(import.meta.dirname, "dags/controls.ts"), "utf8");
  await writeFile(path.join(site.dagsFolder, `${dagId}.ts`), `${definitions}\n${call};\n`);
  await untilLoaded(site, [dagId]);
}
