import { inspect } from "node:util";
import { asset, type AssetConditionSpec } from "../schedule.ts";

function kindOf(value: unknown): unknown {
  return typeof value === "object" && value !== null && "kind" in value ? value.kind : undefined;
}

export function isAssetCondition(value: unknown): boolean {
  if (Array.isArray(value)) return value.length > 0 && value.every(isAssetCondition);
  return ["asset", "allOf", "anyOf"].includes(kindOf(value) as string);
}

function combine(operator: "all" | "any", conditions: unknown[]): AssetConditionSpec {
  const [first, ...others] = conditions.map(compileAssetCondition);
  if (first === undefined)
    throw new Error("schedule has a condition with no assets in it. Name at least one.");
  if (others.length === 0) return first;
  return operator === "all" ? { all: [first, ...others] } : { any: [first, ...others] };
}

export function compileAssetCondition(condition: unknown): AssetConditionSpec {
  if (Array.isArray(condition)) return combine("all", condition);
  const { uri, conditions } = Object(condition) as { uri: string; conditions: unknown[] };
  switch (kindOf(condition)) {
    case "asset":
      return asset(uri).uri;
    case "allOf":
      return combine("all", conditions);
    case "anyOf":
      return combine("any", conditions);
    default:
      throw new Error(`schedule has ${inspect(condition)} where an asset belongs. Write asset("its URI").`);
  }
}

export function describeAssetCondition(condition: AssetConditionSpec): string {
  if (typeof condition === "string") return condition;
  const [operator, members] = "all" in condition ? [" & ", condition.all] : [" | ", condition.any];
  return members
    .map((member) => (typeof member === "string" ? member : `(${describeAssetCondition(member)})`))
    .join(operator);
}
