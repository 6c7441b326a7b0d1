import { execFileSync, spawnSync } from "node:child_process";
import { mkdirSync, mkdtempSync, readdirSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

const DRIVER = `while IFS= read -r -d '' -u 9 script; do
  (ulimit -t 5 -f 100; FUNCNEST=5; eval "$script"; wait) 2>&1 9<&-; printf '\\0'; ((++CASE))
done 9< ../scripts`;

/**
 * Runs many scripts in an empty folder, where the only programs are bash, cat and a harmless `canary`.
 * Returns what each printed, and the indexes of those that ran the canary.
 */
export function runScripts(scripts) {
  const root = mkdtempSync(join(tmpdir(), "millrace-bash-"));
  const [programs, marks, work] = ["programs", "marks", "work"].map((name) => join(root, name));
  try {
    for (const folder of [programs, marks, work]) mkdirSync(folder);
    const [bash, cat] = execFileSync("bash", ["-c", "type -P bash cat"], { encoding: "utf8" }).split("\n");
    symlinkSync(bash, join(programs, "bash"));
    symlinkSync(cat, join(programs, "cat"));
    writeFileSync(join(programs, "canary"), `#!/bin/sh\n: > "${marks}/$CASE"\n`, { mode: 0o755 });
    writeFileSync(join(root, "scripts"), scripts.map((script) => `${script}\0`).join(""));
    const { stdout } = spawnSync(bash, ["--norc", "-c", DRIVER], {
      cwd: work,
      encoding: "utf8",
      env: { PATH: programs, LC_ALL: "C.UTF-8", HOME: work, CASE: "0" },
      stdio: ["ignore", "pipe", "inherit"],
      maxBuffer: 1e9,
    });
    return { outputs: stdout.split("\0").slice(0, -1), ranCanary: readdirSync(marks).map(Number) };
  } finally {
    rmSync(root, { recursive: true });
  }
}
