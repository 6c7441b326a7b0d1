import "../production-mode.ts";
import { join } from "node:path";
import type pg from "pg";
import { makeSchema } from "postgraphile";
import { makePgService } from "postgraphile/adaptors/pg";
import { type GraphQLSchema, lexicographicSortSchema, printSchema } from "postgraphile/graphql";
import { PostGraphileAmberPreset } from "postgraphile/presets/amber";
import { PostGraphileConnectionFilterPreset } from "postgraphile-plugin-connection-filter";
import { subscriptions } from "../live/subscriptions.ts";
import { additions } from "./additions.ts";
import { byDuration } from "./by-duration.ts";
import { calendarImport } from "./calendar-import.ts";
import { history } from "./history.ts";
import { mutations } from "./mutations.ts";
import { names } from "./names.ts";
import { ordering } from "./ordering.ts";
import { pages } from "./pages.ts";
import { scalars } from "./scalars.ts";
import { search } from "./search.ts";
import { secrets } from "./secrets.ts";
import { variableImport } from "./variable-import.ts";
import { smartTags } from "./smart-tags.ts";
import { summaries } from "./summaries.ts";

const disablePlugins: (keyof GraphileConfig.Plugins)[] = [
  // A mistake in a tag should stop the build, not drop a field.
  "SwallowErrorsPlugin",
  // Writes go through functions only.
  "PgMutationCreatePlugin",
  "PgMutationUpdateDeletePlugin",
  // Rows are found by their keys and by `filter`.
  "NodePlugin",
  "PgConditionArgumentPlugin",
  "QueryQueryPlugin",
  // The schema is the same for everyone. PostgreSQL decides each call.
  "PgRBACPlugin",
  // Views have no indexes of their own to go by.
  "PgIndexBehaviorsPlugin",
];

const filterOperators =
  `isNull equalTo notEqualTo distinctFrom in notIn lessThan lessThanOrEqualTo greaterThan
  greaterThanOrEqualTo includes includesInsensitive startsWith like likeInsensitive contains containsKey overlaps
  anyEqualTo`.split(/\s+/);

/** Reads the `millrace` schema's views and functions, as the owner. */
export async function buildSchema(pool: pg.Pool): Promise<GraphQLSchema> {
  const { schema } = await makeSchema({
    extends: [PostGraphileAmberPreset, PostGraphileConnectionFilterPreset],
    plugins: [
      smartTags,
      names,
      scalars,
      pages,
      ordering,
      byDuration,
      search,
      history,
      mutations,
      additions,
      summaries,
      secrets,
      variableImport,
      calendarImport,
      subscriptions,
    ],
    disablePlugins,
    pgServices: [makePgService({ pool, schemas: ["millrace"], pubsub: false })],
    gather: { pgStrictFunctions: true },
    schema: {
      pgForbidSetofFunctionsToReturnNull: true,
      connectionFilterAllowedOperators: filterOperators,
      connectionFilterSetofFunctions: false,
      // So that a variable that is left out, or null, leaves its part of the filter out.
      connectionFilterAllowNullInput: true,
      connectionFilterAllowEmptyObjectInput: true,
    },
  });
  return schema;
}

/** Committed, so that a change of the API shows in review, and clients can generate their types. */
export const snapshotFile = join(import.meta.dirname, "../schema.graphql");

export async function describeSchema(pool: pg.Pool): Promise<string> {
  return `# Written by \`npm run types\`.\n\n${printSchema(lexicographicSortSchema(await buildSchema(pool)))}\n`;
}
