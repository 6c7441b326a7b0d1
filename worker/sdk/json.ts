import { inspect } from "node:util";

/** The most that one XCom or saved state may take as JSON. */
export const LARGEST_VALUE_BYTES = 16 * 1024 * 1024;
export const LARGEST_EXTRA_BYTES = 1024 * 1024;
const DEEPEST_NESTING = 500;

type Path = readonly (string | number)[];

export function isPlainObject(value: unknown): value is Record<string, unknown> {
  if (typeof value !== "object" || value === null) return false;
  const prototype: unknown = Object.getPrototypeOf(value);
  return prototype === null || Object.getPrototypeOf(prototype) === null;
}

/** Such as `.rows[3]["first name"]`. */
export function formatPath(path: Path): string {
  const format = (step: string | number): string =>
    /^[A-Za-z_$][\w$]*$/.test(`${step}`) ? `.${step}` : `[${JSON.stringify(step)}]`;
  return path.map(format).join("");
}

/** A long text is left out, not cut: half a secret would get past the masking. */
export function preview(value: unknown): string {
  const show = (maxStringLength: number): string =>
    inspect(value, { depth: 1, maxArrayLength: 5, maxStringLength, breakLength: Infinity });
  const shown = show(200);
  if (!/\.\.\. \d+ more character/.test(shown)) return shown;
  return show(0).replace(/''\.\.\. (\d+) more (characters?)/g, "<text of $1 $2>");
}

/** Text that PostgreSQL accepts, for messages. */
export function storableText(text: string): string {
  return text.toWellFormed().replaceAll("\0", "\uFFFD");
}

function adviceFor(value: unknown): string {
  if (typeof value === "bigint") return "Use text, with String(value)";
  if (typeof value === "number" || value === undefined) return "Use null or text";
  if (value instanceof Date) return "Use text, with toISOString()";
  if (value instanceof Map) return "Use Object.fromEntries(map)";
  if (value instanceof Set) return "Use [...set]";
  if (value instanceof Promise) return "Await it first";
  if (ArrayBuffer.isView(value)) return "Use base64 text";
  return "Use plain objects, arrays, text, numbers, booleans and null";
}

/** JSON text that parses back to an equal value. Throws, naming `subject` and the place, where none would. */
export function encodeJson(root: unknown, subject: string, mostBytes = LARGEST_VALUE_BYTES): string {
  const path: (string | number)[] = [];
  const enclosing = new Set<object>();
  let length = 0;

  function refuse(what: string, advice: string): never {
    const verb = path.length === 0 ? `is ${what}` : `has ${what} at ${formatPath(path.slice(0, 20))}`;
    throw new TypeError(`${subject} ${verb}, which can't be stored as JSON. ${advice}.`);
  }

  function refuseSize(): never {
    throw new RangeError(
      `${subject} is over the limit of ${mostBytes / 2 ** 20} MiB of JSON. ` +
        "Write the data to a file or a table, and pass on its name.",
    );
  }

  function counted(text: string): string {
    length += text.length;
    return length > mostBytes ? refuseSize() : text;
  }

  function encodeText(text: string): string {
    if (text.length > mostBytes) refuseSize();
    if (text.includes("\0"))
      refuse(`text with a NUL character (${preview(text)})`, "Remove it, or use base64");
    if (!text.isWellFormed()) refuse(`text with a lone surrogate (${preview(text)})`, "Use toWellFormed()");
    return counted(JSON.stringify(text));
  }

  function encodeMember(key: string | number, value: unknown): string {
    path.push(key);
    const text = typeof key === "number" ? encode(value) : `${encodeText(key)}:${encode(value)}`;
    path.pop();
    return text;
  }

  function encodeContainer(container: unknown[] | Record<string, unknown>): string {
    if (enclosing.has(container)) refuse("a circular reference (a cycle)", "Leave out the link back");
    if (enclosing.size >= DEEPEST_NESTING) refuse(`over ${DEEPEST_NESTING} levels of nesting`, "Flatten it");
    enclosing.add(container);
    const members = Array.isArray(container)
      ? Array.from(container, (member, index) => encodeMember(index, member))
      : Object.entries(container).flatMap(([key, member]) =>
          member === undefined ? [] : encodeMember(key, member),
        );
    enclosing.delete(container);
    const [open, close] = Array.isArray(container) ? counted("[]") : counted("{}");
    return `${open}${members.join(",")}${close}`;
  }

  function encode(value: unknown): string {
    if (typeof value === "string") return encodeText(value);
    if (Object.is(value, -0)) return counted("-0");
    if (value === null || typeof value === "boolean" || Number.isFinite(value))
      return counted(JSON.stringify(value));
    if (Array.isArray(value) || isPlainObject(value)) return encodeContainer(value);
    const isNamed = typeof value === "bigint" || typeof value === "object";
    const kind = isNamed
      ? (Object(value) as { constructor?: { name: string } }).constructor?.name
      : undefined;
    const shown = preview(value);
    const named = shown.length > 300 ? `a large ${kind}` : `the ${kind} ${shown}`;
    return refuse(kind ? named : shown, adviceFor(value));
  }

  const text = encode(root);
  return Buffer.byteLength(text) > mostBytes ? refuseSize() : text;
}
