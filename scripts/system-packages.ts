import { spawnSync } from "node:child_process";
import { findOnPath } from "../db/client/cluster/conda.js";

interface PackageNames {
  brew: string;
  apt: string;
}

/** None if installing would take a password or another package manager. */
function installCommands({ brew, apt }: PackageNames): string[][] {
  if (findOnPath("brew") && process.getuid?.() !== 0) return [["brew", "install", brew]];
  if (!findOnPath("apt-get")) return [];
  const asRoot = process.getuid?.() === 0 ? [] : ["sudo", "--non-interactive"];
  if (!succeeds([...asRoot, "true"], "ignore")) return [];
  const aptGet = [...asRoot, "env", "DEBIAN_FRONTEND=noninteractive", "apt-get", "--quiet", "--yes"];
  return [
    [...aptGet, "update"],
    [...aptGet, "install", "--no-install-recommends", apt],
  ];
}

function succeeds([command = "", ...args]: string[], stdio: "ignore" | "inherit"): boolean {
  return spawnSync(command, args, { stdio }).status === 0;
}

/** Asks the system's package manager for a program. Returns whether there was one to ask. */
export function tryInstalling(program: string, names: PackageNames): boolean {
  const commands = installCommands(names);
  if (commands.length > 0) console.error(`Installing ${program}: ${commands.at(-1)?.join(" ")}`);
  for (const command of commands) succeeds(command, "inherit");
  return commands.length > 0;
}
