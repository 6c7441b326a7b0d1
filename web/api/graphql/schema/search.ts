import type { GrafastInputFieldConfig } from "postgraphile/grafast";
import { isCaseless } from "../../caseless.ts";

/** Searches for a text that has no letters without folding the case of every row. */
export const search: GraphileConfig.Plugin = {
  name: "MillraceSearchPlugin",
  after: ["PgConnectionArgFilterOperatorsPlugin"],
  schema: {
    hooks: {
      GraphQLInputObjectType_fields(fields) {
        const { includes, includesInsensitive } = fields as Record<string, GrafastInputFieldConfig>;
        if (!includes || !includesInsensitive) return fields;
        const [exact, folded] = [includes.apply, includesInsensitive.apply];
        includesInsensitive.apply = (target, given: unknown, info): unknown =>
          (typeof given === "string" && isCaseless(given) ? exact : folded)?.(target, given, info);
        return fields;
      },
    },
  },
};
