import {
  type PgCodecAttribute,
  type PgSelectQueryBuilder,
  type PgSelectStep,
  TYPES,
} from "postgraphile/@dataplan/pg";
import { type ConnectionStep, constant } from "postgraphile/grafast";
import { getNamedType, type GraphQLEnumType } from "postgraphile/graphql";
import { sql } from "postgraphile/pg-sql2";

/**
 * Replaces PostGraphile's own, under which cursors lose rows: it takes the first column of a longer key for unique,
 * puts nulls on the wrong side of a cursor, and writes a null number into one as 0.
 */
function orderBy(
  column: PgCodecAttribute | undefined,
  attribute: string,
  direction: "ASC" | "DESC",
): (query: PgSelectQueryBuilder) => void {
  if (!column || column.notNull) return (query) => query.orderBy({ attribute, direction });
  const codec = { ...column.codec, fromPg: (text: string) => text };
  return (query) => {
    const fragment = sql`${query.alias}.${sql.identifier(attribute)}`;
    query.orderBy({ fragment: sql`(${fragment} is null)`, codec: TYPES.boolean, direction });
    query.orderBy({ fragment, codec, direction, nullable: true });
  };
}

/** A cursor needs an order without ties, which for a view with no key only the whole row gives. */
function breakTies(query: PgSelectQueryBuilder): void {
  query.orderBy({ fragment: sql`(${query.alias}::text)`, codec: TYPES.text, direction: "ASC" });
  query.setOrderIsUnique();
}

export const ordering: GraphileConfig.Plugin = {
  name: "MillraceOrderingPlugin",
  after: ["PgOrderAllAttributesPlugin", "PgConnectionArgOrderByDefaultValuePlugin"],
  schema: {
    hooks: {
      GraphQLEnumType_values(values, build, { scope: { isPgRowSortEnum, pgCodec } }) {
        if (!isPgRowSortEnum || !pgCodec?.attributes) return values;
        const codec = pgCodec as Parameters<typeof build.inflection.orderByAttributeEnum>[0]["codec"];
        for (const attributeName of Object.keys(codec.attributes)) {
          for (const [variant, direction] of [
            ["asc", "ASC"],
            ["desc", "DESC"],
          ] as const) {
            const name = build.inflection.orderByAttributeEnum({ codec, attributeName, variant });
            values[name] &&= {
              extensions: {
                grafast: { apply: orderBy(codec.attributes[attributeName], attributeName, direction) },
              },
            };
          }
        }
        return values;
      },
      GraphQLObjectType_fields_field_args_arg(arg, _build, { scope: { argName, pgFieldResource: view } }) {
        if (argName !== "orderBy" || !view) return arg;
        const orders = getNamedType(arg.type) as GraphQLEnumType;
        const usual = view.extensions?.tags?.defaultOrder;
        return {
          ...arg,
          ...(Array.isArray(usual) && {
            defaultValue: usual.map((name): unknown => orders.parseValue(name)),
          }),
          applyPlan($parent, $connection: ConnectionStep<unknown>, value, info) {
            const $select = $connection.getSubplan() as PgSelectStep;
            arg.applyPlan?.($parent, $connection, value, info);
            if ((view.uniques as unknown[]).length === 0) $select.apply(constant(breakTies));
          },
        };
      },
    },
  },
};
