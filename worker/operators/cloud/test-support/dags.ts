import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { loadDags } from "millrace/testing";
import { afterAll } from "vitest";

/** Loads files, given by name, for the whole test file. */
export async function loadFiles(files: Record<string, string>, options?: Parameters<typeof loadDags>[1]) {
  const folder = mkdtempSync(join(tmpdir(), "millrace-cloud-dags-"));
  for (const [name, text] of Object.entries(files)) writeFileSync(join(folder, name), text);
  const dags = await loadDags(folder, options);
  afterAll(async () => {
    await dags.close();
    rmSync(folder, { recursive: true });
  });
  return dags;
}
