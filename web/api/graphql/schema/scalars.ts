import { isSafeNumber } from "lossless-json";
import { DateTime } from "luxon";
import { TYPES } from "postgraphile/@dataplan/pg";
import { GraphQLError, GraphQLFloat, type ValueNode, valueFromASTUntyped, visit } from "postgraphile/graphql";
import { type SQL, sql } from "postgraphile/pg-sql2";
import { parseExactly } from "../../../../db/client/exact-json.ts";
import { isDay } from "../../calendars.ts";

// Changed in place: the filter plugin knows these codecs by identity, so copies would lose their operators.
Object.assign(TYPES.json, { fromPg: parseExactly });
Object.assign(TYPES.jsonb, { fromPg: parseExactly, hasNaturalEquality: true });
Object.assign(TYPES.interval, {
  castFromPg: (interval: SQL) => sql`extract(epoch from ${interval})::text`,
  fromPg: Number,
  toPg: (value: number) => `${value.toFixed(6)} seconds`,
});

/** Grafast reads a literal's numbers by itself, and would round them. */
function jsonLiteral(node: ValueNode, variables?: Record<string, unknown> | null): unknown {
  function checkNumber({ value }: { value: string }): void {
    if (isSafeNumber(value)) return;
    throw new GraphQLError(`The number ${value} would lose digits here. Send the JSON as a variable.`, {
      nodes: node,
    });
  }
  visit(node, {
    IntValue: checkNumber,
    FloatValue: checkNumber,
    EnumValue({ value }) {
      throw new GraphQLError(`${value} is not JSON. Put text in double quotes.`, { nodes: node });
    },
  });
  return valueFromASTUntyped(node, variables);
}

/** PostgreSQL would also guess at 01/02/2024, and take words such as "yesterday". */
function readTime(value: unknown): string {
  const text = typeof value === "string" ? value.trim().replace(/^(\S+) +/, "$1T") : "";
  if (/^\d{4}-\d\d-\d\d(T[^[]+)?$/i.test(text) && DateTime.fromISO(text, { zone: "UTC" }).isValid)
    return text;
  throw new GraphQLError(
    `${JSON.stringify(value)} is not a time. Write it year first, as "2021-01-31" or "2021-01-31T09:00:00+09:00".`,
  );
}

function readDay(value: unknown): string {
  if (typeof value === "string" && isDay(value)) return value;
  throw new GraphQLError(`${JSON.stringify(value)} is not a day. Write it as "2031-01-31".`);
}

export const scalars: GraphileConfig.Plugin = {
  name: "MillraceScalarsPlugin",
  before: ["PgCodecsPlugin", "PgTypesPlugin"],
  gather: {
    hooks: {
      pgCodecs_findPgCodec(_info, event) {
        // Dates that a function reads in the DAG's own zone.
        if (event.pgType.typname === "anycompatible") event.pgCodec = TYPES.text;
      },
    },
  },
  schema: {
    hooks: {
      init(spec, build) {
        build.registerScalarType(
          "Seconds",
          {},
          () => ({ ...GraphQLFloat.toConfig(), description: "A length of time, as a number of seconds." }),
          "Millrace's durations",
        );
        build.setGraphQLTypeForPgCodec(TYPES.interval, ["input", "output"], "Seconds");
        return spec;
      },
      GraphQLScalarType(scalar) {
        if (scalar.name === "JSON") {
          return {
            ...scalar,
            description: "Any JSON value. No number is ever rounded.",
            parseLiteral: jsonLiteral,
          };
        }
        if (scalar.name === "Date") {
          return {
            ...scalar,
            description: "A day, as 2031-01-31. A calendar's bounds may also be -infinity and infinity.",
            parseValue: readDay,
            parseLiteral: (node) => readDay(valueFromASTUntyped(node)),
          };
        }
        if (scalar.name !== "Datetime") return scalar;
        return {
          ...scalar,
          description: "A moment in ISO 8601. Answers are in UTC, and so is an input without an offset.",
          parseValue: readTime,
          parseLiteral: (node) => readTime(valueFromASTUntyped(node)),
        };
      },
    },
  },
};
