import { spawnSync } from "node:child_process";
import { mkdtempSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

/** Runs many scripts in one bash, in an empty folder. Returns what each printed, and the files they left. */
export function runScripts(scripts) {
  const folder = mkdtempSync(join(tmpdir(), "millrace-bash-"));
  try {
    writeFileSync(join(folder, ".scripts"), scripts.map((script) => `${script}\0`).join(""));
    const driver = `while IFS= read -r -d '' -u 9 script; do eval "$script" 2>&1; printf '\\0'; done 9< .scripts`;
    const { stdout } = spawnSync("bash", ["--norc", "-c", driver], {
      cwd: folder,
      encoding: "utf8",
      env: { PATH: process.env.PATH, LC_ALL: "C.UTF-8", HOME: folder },
      stdio: ["ignore", "pipe", "inherit"],
      maxBuffer: 1e8,
    });
    return {
      outputs: stdout.split("\0").slice(0, -1),
      files: readdirSync(folder).filter((name) => name !== ".scripts"),
    };
  } finally {
    rmSync(folder, { recursive: true });
  }
}
