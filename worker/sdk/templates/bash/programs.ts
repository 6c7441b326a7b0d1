import { posix } from "node:path";
import { lookup } from "../python/values.ts";
import type { Word } from "./script.ts";

export const ASSIGNMENT = /^([A-Za-z_][\w\0]*)(?:\[.*\])?\+?=/s;
const SHELLS = new Set(["sh", "bash", "dash", "zsh", "ksh", "ash", "su", "runuser", "flock"]);

/** Programs that run their first operand, each with its options that take a value. */
const WRAPPERS: Record<string, RegExp> = {
  sudo: /^-[A-Za-z]*[ugCDhpRT]$|^--(user|group)$/,
  doas: /^-u$/,
  env: /^-[uC]$/,
  exec: /^-a$/,
  nice: /^-n$/,
  ionice: /^-[cn]$/,
  timeout: /^-[sk]$/,
  xargs: /^-[aIdELnPs]$/,
  stdbuf: /^-[ioe]$/,
  time: /^-[fo]$/,
  command: /^$/,
  builtin: /^$/,
  nohup: /^$/,
  setsid: /^$/,
};

/** Programs that read another language, each with the option that gives the code. */
const INTERPRETERS: Record<string, RegExp> = {
  python: /^-[A-Za-z]*c$/,
  node: /^(-[ep]+|--eval|--print)$/,
  perl: /^-[A-Za-z]*[eE]$/,
  ruby: /^-[A-Za-z]*e$/,
  php: /^-r$/,
  Rscript: /^-e$/,
  psql: /^(-[A-Za-z]*c|--command)$/,
  mysql: /^(-[A-Za-z]*e|--execute)$/,
};
const SQL_CLIENTS = new Set(["psql", "mysql"]);
const LAUNCHERS = new Set(["docker", "podman", "kubectl", "ssh", "chroot", "uv", "poetry", "conda"]);

export function nameOf(word: Word | undefined): string {
  return posix.basename(word?.text ?? "").replace(/(?<=^python)[\d.]+$/, "");
}

export function isSpecial(name: string): boolean {
  return (
    SHELLS.has(name) || LAUNCHERS.has(name) || [WRAPPERS, INTERPRETERS].some((table) => lookup(table, name))
  );
}

/** The words from the first one that is neither an option nor an option's value. */
function operandsOf(words: Word[], takesValue: RegExp): Word[] {
  let index = 0;
  while (/^[-+]/.test(words[index]?.text ?? "")) index += takesValue.test(words[index]?.text ?? "") ? 2 : 1;
  return words.slice(index);
}

/** A command without the assignments and wrappers, such as `sudo`, before its program. */
export function unwrap(words: Word[]): Word[] {
  const start = words.findIndex(({ text }) => !ASSIGNMENT.test(text));
  const rest = start < 0 ? [] : operandsOf(words.slice(start), /^$/);
  const name = nameOf(rest[0]);
  const takesValue = lookup(WRAPPERS, name);
  return takesValue ? unwrap(operandsOf(rest.slice(1), takesValue).slice(name === "timeout" ? 1 : 0)) : rest;
}

export interface CodeUse {
  program: string;
  isShell: boolean;
  /** The arguments that are code. */
  words: Word[];
  /** Whether standard input is code. */
  readsInput: boolean;
}

function shellUse(program: string, args: Word[]): CodeUse {
  const flag = args.findIndex(({ text }) => /^(-[A-Za-z]*c[A-Za-z]*|--command)$/.test(text));
  const operands = operandsOf(args, /^[-+][A-Za-z]*[oO]$/);
  const options = args.slice(0, args.length - operands.length);
  const takesUser = !program.endsWith("sh");
  if (flag >= 0 && (flag < options.length || takesUser)) {
    return {
      program,
      isShell: true,
      words: (takesUser ? args.slice(flag + 1) : operands).slice(0, 1),
      readsInput: false,
    };
  }
  const file = operands[0];
  const readsInput =
    !file ||
    file.text === "/dev/stdin" ||
    program === "su" ||
    options.some(({ text }) => /^-[a-z]*s/.test(text));
  return { program, isShell: true, words: file?.text.startsWith("<(") ? [file] : [], readsInput };
}

function interpreterUse(program: string, codeOption: RegExp, args: Word[]): CodeUse {
  const isSql = SQL_CLIENTS.has(program);
  // A script's own options, after its name, mean nothing to the interpreter.
  const scriptAt = args.findIndex(
    ({ text }, index) => !text.startsWith("-") && !/^-(?!u$)/.test(args[index - 1]?.text ?? ""),
  );
  const own = isSql || scriptAt < 0 ? args : args.slice(0, scriptAt);
  const end = isSql ? -1 : own.findIndex(({ text }) => text === "-m");
  const words = own
    .slice(0, end < 0 ? undefined : end)
    .filter(
      ({ text }, index) =>
        codeOption.test(own[index - 1]?.text ?? "") || codeOption.test(/^(--\w+)=/.exec(text)?.[1] ?? ""),
    );
  const hasScript = isSql
    ? args.some(({ text }) => text === "-f")
    : operandsOf(args, /^$/).length > 0 && !args.some(({ text }) => text === "-");
  return { program, isShell: false, words, readsInput: words.length === 0 && !hasScript };
}

function builtinUse(program: string, args: Word[]): CodeUse | undefined {
  const use = { program, isShell: true, readsInput: false };
  if (["eval", "alias", "watch", "parallel"].includes(program)) return { ...use, words: args };
  if (program === "trap") return { ...use, words: operandsOf(args, /^$/).slice(0, 1) };
  if (["compgen", "mapfile", "readarray"].includes(program))
    return { ...use, words: args.filter((_, index) => /^-\w*[CWF]$/.test(args[index - 1]?.text ?? "")) };
  if (program === "source" || program === ".") return shellUse("sh", args.slice(0, 1));
  if (/^[gmn]?awk$/.test(program)) {
    const hasFile = args.some(({ text }) => text === "-f");
    return { ...use, isShell: false, words: hasFile ? [] : operandsOf(args, /^-[Fv]$/).slice(0, 1) };
  }
  if (program !== "ssh") return undefined;
  const remote = operandsOf(operandsOf(args, /^-[A-Za-z]*[BbcDEeFIiJLlmOopQRSWw]$/).slice(1), /^-[ilop]$/);
  return { ...use, words: remote, readsInput: remote.length === 0 };
}

/** The ways in which an unwrapped command runs its arguments or its input as code. */
export function codeUses(words: Word[]): CodeUse[] {
  const first = nameOf(words[0]);
  const uses = [builtinUse(first, words.slice(1)) ?? []].flat();
  for (const [index, word] of words.entries()) {
    const program = nameOf(word);
    const codeOption = lookup(INTERPRETERS, program);
    if (!codeOption && !SHELLS.has(program)) continue;
    const args = words.slice(index + 1);
    const use = codeOption ? interpreterUse(program, codeOption, args) : shellUse(program, args);
    // `find -exec sh -c ...` runs a shell, but `grep bash` does not.
    uses.push({ ...use, readsInput: use.readsInput && (index === 0 || LAUNCHERS.has(first)) });
  }
  return uses;
}
