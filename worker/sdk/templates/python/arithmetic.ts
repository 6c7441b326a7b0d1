import { fail } from "../errors.ts";
import { checkSize } from "../limits.ts";
import { formatPercent } from "./formatting.ts";
import { isNumeric, isTuple, PyObject, resolve, tuple, typeName, type Value } from "./values.ts";

/** A little over the 4,300 digits that Python will print. */
const MAX_INTEGER_BITS = 16_384;

export function operate(operator: string, first: Value, second: Value): Value {
  const left = resolve(first);
  if (operator === "%" && typeof left === "string") return formatPercent(left, second);
  const right = resolve(second);
  if (isNumeric(left) && isNumeric(right)) {
    if (["/", "//", "%"].includes(operator) && Number(right) === 0) fail("division by zero");
    const isFloat = typeof left === "number" || typeof right === "number";
    return isFloat || operator === "/" || (operator === "**" && Number(right) < 0)
      ? operateOnFloats(operator, Number(left), Number(right))
      : operateOnIntegers(operator, BigInt(left), BigInt(right));
  }
  return (
    (operator === "+" ? concatenate(left, right) : undefined) ??
    (operator === "*" ? (repeat(left, right) ?? repeat(right, left)) : undefined) ??
    (left instanceof PyObject ? left.operate?.(operator, right, false) : undefined) ??
    (right instanceof PyObject ? right.operate?.(operator, left, true) : undefined) ??
    fail(
      `${operator} does not work between ${typeName(left)} and ${typeName(right)}; convert one, or join texts with ~`,
    )
  );
}

function operateOnIntegers(operator: string, left: bigint, right: bigint): bigint {
  if (operator === "+") return left + right;
  if (operator === "-") return left - right;
  if (operator === "*" || operator === "**") {
    const bits = (value: bigint): number => (value < 0n ? -value : value).toString(2).length - 1;
    const size = operator === "*" ? bits(left) + bits(right) : bits(left) * Number(right);
    if (size > MAX_INTEGER_BITS) fail(`the number is past the limit of ${MAX_INTEGER_BITS} bits`);
    return operator === "*" ? left * right : left ** right;
  }
  const remainder = ((left % right) + right) % right;
  return operator === "%" ? remainder : (left - remainder) / right;
}

function operateOnFloats(operator: string, left: number, right: number): number {
  if (operator === "+") return left + right;
  if (operator === "-") return left - right;
  if (operator === "*") return left * right;
  if (operator === "/") return left / right;
  if (operator === "**") return left ** right;
  const truncated = left % right;
  const remainder = truncated === 0 ? 0 * right : truncated < 0 === right < 0 ? truncated : truncated + right;
  return operator === "%" ? remainder : Math.round((left - remainder) / right);
}

function concatenate(left: Value, right: Value): Value | undefined {
  if (typeof left === "string" && typeof right === "string") return left + right;
  if (!Array.isArray(left) || !Array.isArray(right) || isTuple(left) !== isTuple(right)) return undefined;
  return isTuple(left) ? tuple([...left, ...right]) : [...left, ...right];
}

function repeat(sequence: Value, count: Value): Value | undefined {
  if (typeof sequence !== "string" && !Array.isArray(sequence)) return undefined;
  if (typeof count !== "bigint" && typeof count !== "boolean") return undefined;
  const times = Math.max(0, Number(count));
  const length = checkSize(sequence.length * times);
  if (typeof sequence === "string") return sequence.repeat(times);
  const items = Array.from({ length }, (_, index) => sequence[index % sequence.length] ?? null);
  return isTuple(sequence) ? tuple(items) : items;
}
