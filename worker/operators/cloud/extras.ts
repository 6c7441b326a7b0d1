// A connection's extras as Airflow stores them. From a URI they are all text, and old ones are `extra__TYPE__NAME`.
import { type Connection, flagOf } from "../../index.ts";

/** A name with dots leads into nested objects. No error quotes a value, which may be a secret. */
export interface Extras {
  text(name: string): string | undefined;
  number(name: string): number | undefined;
  flag(name: string): boolean | undefined;
  object(name: string): Record<string, unknown> | undefined;
  /** Throws if one of these is set, since going on without it would use another identity or route. */
  refuse(...names: string[]): void;
}

export function jsonObject(value: unknown, subject: string): Record<string, unknown> {
  try {
    const parsed: unknown = typeof value === "string" ? JSON.parse(value.trim()) : value;
    if (parsed instanceof Object && !Array.isArray(parsed)) return parsed as Record<string, unknown>;
  } catch {
    // The parser's message quotes the text.
  }
  throw new Error(`${subject} is not a JSON object`);
}

export function extrasOf({ extra }: Pick<Connection, "extra">): Extras {
  const top = Object.fromEntries(
    Object.entries(extra).map(([name, value]) => [name.replace(/^extra__\w+?__/, ""), value]),
  );

  function find(name: string): unknown {
    const dot = name.lastIndexOf(".");
    const value = (dot < 0 ? (name in extra ? extra : top) : object(name.slice(0, dot)))?.[
      name.slice(dot + 1)
    ];
    return value === "" ? undefined : (value ?? undefined);
  }

  function object(name: string): Record<string, unknown> | undefined {
    const value = find(name);
    return value === undefined ? undefined : jsonObject(value, `the extra ${name}`);
  }

  function text(name: string): string | undefined {
    const value = find(name);
    return value === undefined || typeof value === "string" ? value?.trim() : JSON.stringify(value);
  }

  return {
    text,
    object,
    number(name) {
      const value = text(name);
      if (value === undefined) return undefined;
      if (Number(value) >= 0) return Number(value);
      throw new Error(`the extra ${name} is not a number of 0 or more`);
    },
    flag: (name) => flagOf(find(name)),
    refuse(...names) {
      const name = names.find((one) => find(one) !== undefined);
      if (name) throw new Error(`the extra ${name} is not supported`);
    },
  };
}
