import { spawn } from "node:child_process";
import { once } from "node:events";
import { constants } from "node:os";
import { fail } from "./failure.js";

/** @type {NodeJS.Signals[]} */
const SIGNALS = ["SIGINT", "SIGTERM", "SIGHUP"];

/** How long after a signal to the whole group the same signal counts as npm passing it on. */
const ECHO_MS = 500;
const PARENT_CHECK_MS = 250;

/**
 * Repeats each line. At the end of its input the launcher must have been killed, so it kills the command too,
 * however busy that is.
 */
const WITNESS_SCRIPT = 'while read -r line; do echo "$line"; done; kill -KILL "$1"';

/**
 * Runs a command as if it had replaced this process. Returns if it succeeds, and otherwise ends as it did.
 * @param {string} command
 * @param {string[]} args
 * @param {import("node:child_process").SpawnOptions} [options]
 * @returns {Promise<void>}
 */
export async function supervise(command, args, options = {}) {
  const child = spawn(command, args, { stdio: "inherit", ...options });
  const stopRelaying = child.pid ? relaySignals(child) : undefined;
  const stopParentCheck = process.env.npm_lifecycle_event ? endWithParent(child) : undefined;
  const [code, signal] = await once(child, "exit").catch((error) =>
    fail(`Can't run ${command}: ${error.message}`),
  );
  stopParentCheck?.();
  await stopRelaying?.();

  if (code === 0) return;
  if (code !== null) process.exit(code);
  process.kill(process.pid, signal);
  // Reached for the signals that Node ignores.
  process.exit(128 + constants.signals[/** @type {NodeJS.Signals} */ (signal)]);
}

/**
 * Passes on the signals sent to the launcher alone. The command shares our process group, so that it keeps
 * the terminal, and gets Ctrl-C by itself. Node can't tell the two kinds apart, but a witness in the group
 * can: a signal to the group kills it, and otherwise it lives to answer.
 * @param {import("node:child_process").ChildProcess} child
 * @returns {() => Promise<void>}
 */
function relaySignals(child) {
  const sentToGroupAt = new Map();
  const unanswered = new Set();
  let witness = startWitness();

  function startWitness() {
    const shell = spawn("/bin/sh", ["-c", WITNESS_SCRIPT, "millrace", String(child.pid)], {
      stdio: ["pipe", "pipe", "ignore"],
      env: {},
    });
    // Asking a witness that has just died is expected.
    shell.stdin.on("error", () => {});
    shell.stdout.on("data", (answers) => {
      for (const signal of answers.toString().trim().split("\n")) {
        unanswered.delete(signal);
        if (performance.now() - (sentToGroupAt.get(signal) ?? -Infinity) > ECHO_MS) child.kill(signal);
      }
    });
    return shell.on("exit", (_code, signal) => {
      sentToGroupAt.set(signal, performance.now());
      witness = startWitness();
      unanswered.forEach(ask);
    });
  }

  /** @param {NodeJS.Signals} signal */
  function ask(signal) {
    unanswered.add(signal);
    witness.stdin.write(`${signal}\n`);
  }

  for (const signal of SIGNALS) process.on(signal, ask);

  return async () => {
    witness.removeAllListeners("exit").kill("SIGKILL");
    await once(witness, "exit");
    for (const signal of SIGNALS) process.off(signal, ask);
  };
}

/**
 * npm, or the shell that it puts between us, can die without passing anything on. If a signal has reached us
 * too, the command is stopping already, and would take another as "don't wait for running tasks".
 * @param {import("node:child_process").ChildProcess} child
 * @returns {() => void}
 */
function endWithParent(child) {
  const parent = process.ppid;
  const check = setInterval(() => {
    if (process.ppid === parent) return;
    clearInterval(check);
    child.kill("SIGTERM");
  }, PARENT_CHECK_MS);
  const stopChecking = () => {
    clearInterval(check);
    for (const signal of SIGNALS) process.off(signal, stopChecking);
  };
  for (const signal of SIGNALS) process.on(signal, stopChecking);
  return stopChecking;
}
