import type { ParamType } from "./graph.ts";

export const SCHEMA = Symbol("schema");
declare const VALUE: unique symbol;

export interface ParamSchema {
  /** Without one, every run's conf must give the param. */
  default?: unknown;
  type?: ParamType | readonly ParamType[];
  /** The choices. */
  enum?: readonly unknown[];
  minimum?: number;
  maximum?: number;
  minLength?: number;
  maxLength?: number;
  /** Text is checked against the first three. */
  format?: "date" | "date-time" | "time" | "multiline";
  /** What each element of a list must be. */
  items?: { type: ParamType };
  minItems?: number;
  maxItems?: number;
  /** Suggestions, which limit nothing. */
  examples?: readonly unknown[];
  title?: string;
  description?: string;
}

export interface Param<Value = unknown> {
  readonly [SCHEMA]: ParamSchema;
  readonly [VALUE]?: () => Value;
}

interface TypesByName {
  string: string;
  number: number;
  integer: number;
  boolean: boolean;
  array: unknown[];
  object: Record<string, unknown>;
  null: null;
}

type ValueOf<Schema> = Schema extends { enum: readonly (infer Choice)[] }
  ? Choice
  : Schema extends { type: (infer Name extends ParamType) | readonly (infer Name extends ParamType)[] }
    ? Name extends "array"
      ? Schema extends { items: infer Items }
        ? ValueOf<Items>[]
        : unknown[]
      : TypesByName[Name]
    : unknown;

export type ParamValues<Params> = {
  [Name in keyof Params]: Params[Name] extends Param<infer Value> ? Value : Params[Name];
};

/** A param whose value in a run's conf is checked, however the run is triggered. */
export function param<const Schema extends ParamSchema>(schema: Schema): Param<ValueOf<Schema>> {
  return { [SCHEMA]: schema };
}

export function isParam(value: unknown): value is Param {
  return typeof value === "object" && value !== null && SCHEMA in value;
}

/** A plain value is a param's default. */
export function schemaOf(declared: unknown): ParamSchema {
  return isParam(declared) ? declared[SCHEMA] : { default: declared };
}
