import { execFileSync } from "node:child_process";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { afterAll, expect } from "vitest";
import { loadDags } from "../testing/index.ts";

/** A folder with these files, for as long as the test file runs. */
export function scratchFolder(files: Record<string, string> = {}) {
  const folder = mkdtempSync(join(tmpdir(), "millrace-scratch-"));
  afterAll(() => rmSync(folder, { recursive: true }));
  for (const [name, text] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), text);
  }
  return folder;
}

/** Loads these files as a DAGs folder. Only those named `bad_*` may fail to load. */
export async function scratchDags(files: Record<string, string>) {
  const dags = await loadDags(scratchFolder(files));
  afterAll(() => dags.close());
  expect(dags.importErrors.filter((error) => !JSON.stringify(error).includes("bad_"))).toEqual([]);
  return dags;
}

/** The paths of a key and of a certificate that signs itself, good for 127.0.0.1 alone. */
export function selfSignedCertificate() {
  const folder = scratchFolder();
  const [key, cert] = [join(folder, "key.pem"), join(folder, "cert.pem")];
  const request =
    "req -x509 -nodes -newkey ec -pkeyopt ec_paramgen_curve:P-256 -subj /CN=test -addext subjectAltName=IP:127.0.0.1";
  execFileSync("openssl", [...request.split(" "), "-keyout", key, "-out", cert], { stdio: "ignore" });
  return { key, cert };
}
