import { fail } from "../errors.ts";
import { checkSize } from "../limits.ts";
import { repr, show, widenExponent } from "./printing.ts";
import {
  asDict,
  asItems,
  asNumber,
  isNumeric,
  isTuple,
  PyObject,
  resolve,
  typeName,
  type Value,
} from "./values.ts";

const SPEC = /^(?:(.)?([<>=^]))?([-+ ])?(#)?(0)?(\d+)?([,_])?(?:\.(\d+))?([bcdeEfFgGnosxX%])?$/su;
const PERCENT = /%(?:\(([^)]*)\))?([-+ #0]*)(\d+)?(?:\.(\d+))?(.?)/gs;
const RADIXES: Record<string, number> = { b: 2, o: 8, d: 10, n: 10, x: 16 };

/** JavaScript rounds an exact tie up, and Python to the even digit. Undefined where the two agree. */
function keptAtTie(exact: string, digits: number): string | undefined {
  const cut = exact.indexOf(".") + 1 + digits;
  const kept = exact.slice(0, cut).replace(/\.$/, "");
  return /^50*$/.test(exact.slice(cut)) && /[02468]$/.test(kept) ? kept : undefined;
}

export function toFixed(value: number, digits: number): string {
  if (Math.abs(value) >= 1e21) return `${BigInt(value)}${digits > 0 ? "." : ""}${"0".repeat(digits)}`;
  return keptAtTie(value.toFixed(100), digits) ?? value.toFixed(digits);
}

function toExponential(value: number, digits: number): string {
  const [mantissa = "", exponent] = value.toExponential(100).split("e");
  const kept = keptAtTie(mantissa, digits);
  return kept === undefined ? value.toExponential(digits) : `${kept}e${exponent}`;
}

function floatDigits(
  value: number,
  type: string,
  precision: number | undefined,
  keepsZeros: boolean,
): string {
  if (!Number.isFinite(value) || (type === "" && precision === undefined)) return repr(value);
  if (type === "f") return toFixed(value, precision ?? 6);
  if (type === "%") return `${toFixed(value * 100, precision ?? 6)}%`;
  if (type === "e") return widenExponent(toExponential(value, precision ?? 6));
  const significant = Math.max(1, precision ?? 6);
  const scientific = toExponential(value, significant - 1);
  const exponent = Number(scientific.split("e")[1]);
  const isShort = exponent >= -4 && exponent < significant - Number(type === "");
  const text = isShort ? toFixed(value, significant - 1 - exponent) : widenExponent(scientific);
  if (keepsZeros) return text;
  const trimmed = text.replace(/(\.\d*?)0*(?=e|$)/, "$1").replace(/\.(?=e|$)/, "");
  return type === "" && /^\d+$/.test(trimmed) ? `${trimmed}.0` : trimmed;
}

export function pad(text: string, width: number, align: string, fill = " "): string {
  const missing = Math.max(0, checkSize(width) - [...text].length);
  const before = align === "<" ? 0 : align === "^" ? Math.floor(missing / 2) : missing;
  return fill.repeat(before) + text + fill.repeat(missing - before);
}

/** The zeros that fill it to `width` are grouped too. */
function grouped(digits: string, size: number, separator: string, width: number): string {
  const filled = digits.padStart(width - Math.floor((width - 1) / (size + 1)), "0");
  const head = filled.length % size || size;
  return filled.slice(0, head) + filled.slice(head).replace(new RegExp(`.{${size}}`, "g"), `${separator}$&`);
}

/** Python's `format(value, spec)`. */
export function formatValue(given: Value, spec: string): string {
  const value = resolve(given);
  if (spec === "") return show(value);
  if (value instanceof PyObject && value.format) return value.format(spec);
  const refuse = (): never => fail(`the format '${spec}' does not fit ${typeName(value)}`);
  const [, fillGiven, align, sign, alternate, zero, width = "0", grouping, digits, letter = ""] =
    SPEC.exec(spec) ?? refuse();
  const fill = fillGiven ?? zero ?? " ";
  const precision = digits === undefined ? undefined : Number(digits);
  if (typeof value === "string" && (letter === "" || letter === "s")) {
    return pad([...value].slice(0, precision).join(""), Number(width), align ?? "<", fill);
  }
  if (!isNumeric(value) || letter === "s") return refuse();
  if (letter === "c") return pad(String.fromCodePoint(Number(value)), Number(width), align ?? ">", fill);
  const type = letter.toLowerCase();
  const radix = RADIXES[type || (typeof value === "number" ? "" : "d")];
  if (radix && typeof value === "number") refuse();
  let body = radix
    ? BigInt(value).toString(radix).replace("-", "")
    : floatDigits(Math.abs(Number(value)), type, precision, alternate !== undefined);
  if (alternate && !radix) body = body.replace(/^\d+(?![\d.])/, "$&.");
  if (type !== letter) body = body.toUpperCase();
  const isNegative = Number(value) < 0 || Object.is(value, -0);
  const prefix =
    (isNegative ? "-" : (sign ?? "").replace("-", "")) +
    (alternate && radix && radix !== 10 ? `0${letter}` : "");
  const side = align ?? (zero ? "=" : ">");
  if (grouping) {
    const least = side === "=" && fill === "0" ? checkSize(Number(width)) - prefix.length : 0;
    const size = radix && radix !== 10 ? 4 : 3;
    body = body.replace(size === 4 ? /^\w+/ : /^\d+/, (whole) =>
      grouped(whole, size, grouping, least - body.length + whole.length),
    );
  }
  return side === "="
    ? prefix + pad(body, Number(width) - prefix.length, ">", fill)
    : pad(prefix + body, Number(width), side, fill);
}

function convertPercent(
  value: Value,
  flags: string,
  width: string,
  precision: string | undefined,
  type: string,
): string {
  const align = flags.includes("-") ? "<" : ">";
  const dotted = precision === undefined ? "" : `.${precision}`;
  if (/[sra]/.test(type))
    return formatValue(type === "s" ? show(value) : repr(value), align + width + dotted);
  if (type === "c") return formatValue(value, align + width + (isNumeric(value) ? "c" : ""));
  if (!/[diuoxXeEfFgG]/.test(type)) fail(`'%${type}' is no format; write %% for a percent sign`);
  const sign = flags.includes("+") ? "+" : flags.includes(" ") ? " " : "";
  const options = sign + (flags.includes("#") ? "#" : "");
  const layout = flags.includes("0") && align === ">" ? `${options}0${width}` : align + options + width;
  if (/[efg]/i.test(type)) return formatValue(asNumber(value), layout + dotted + type);
  const integer = typeof value === "bigint" ? value : BigInt(Math.trunc(asNumber(value)));
  const letter = type.replace(/[iu]/, "d");
  if (precision === undefined) return formatValue(integer, layout + letter);
  const least =
    Number(precision) + Number(integer < 0n || sign !== "") + (flags.includes("#") && letter !== "d" ? 2 : 0);
  return pad(formatValue(integer, `${options}0${least}${letter}`), Number(width), align);
}

/** Python's `text % operand`. */
export function formatPercent(text: string, operand: Value): string {
  const waiting = isTuple(operand) ? asItems(operand) : [operand];
  let size = 0;
  const result = text.replace(
    PERCENT,
    (
      _,
      key: string | undefined,
      flags: string,
      width: string | undefined,
      precision: string | undefined,
      type: string,
    ) => {
      if (type === "%") return "%";
      const value = key === undefined ? waiting.shift() : asDict(operand).get(key);
      if (value === undefined)
        fail(key === undefined ? "too few values for the % format" : `no value for %(${key})`);
      const converted = convertPercent(value, flags, width ?? "", precision, type);
      checkSize((size += converted.length));
      return converted;
    },
  );
  if (waiting.length > 0 && !(operand instanceof Map)) fail("too many values for the % format");
  return result;
}
