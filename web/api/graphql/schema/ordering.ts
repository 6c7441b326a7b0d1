import {
  type PgCodecAttribute,
  type PgSelectQueryBuilder,
  type PgSelectStep,
  TYPES,
} from "postgraphile/@dataplan/pg";
import { type ConnectionStep, lambda, type Step } from "postgraphile/grafast";
import { getNamedType, type GraphQLEnumType } from "postgraphile/graphql";
import { sql } from "postgraphile/pg-sql2";

const withoutCursor = "millraceWithoutCursor";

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
    const isNull = sql`(${fragment} is null)`;
    // Only a cursor's condition needs this term, and it keeps an index from giving the order. A parameter turns it off,
    // since a cursor fits only an order with the same text. The cursors that go out always hold its true value.
    query.orderBy({
      fragment: sql`(${sql.value(!query.getMetaRaw(withoutCursor))}::boolean and ${isNull})`,
      codec: { ...TYPES.boolean, castFromPg: () => sql`${isNull}::text` },
      direction,
    });
    query.orderBy({ fragment, codec, direction, nullable: true });
  };
}

/** A cursor needs an order without ties, which for a view with no key only the whole row gives. */
function breakTies(query: PgSelectQueryBuilder): void {
  query.orderBy({ fragment: sql`(${query.alias}::text)`, codec: TYPES.text, direction: "ASC" });
  query.setOrderIsUnique();
}

const noteCursors =
  (cursors: readonly unknown[]) =>
  (query: PgSelectQueryBuilder): void =>
    query.setMeta(
      withoutCursor,
      cursors.every((cursor) => cursor == null),
    );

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
      GraphQLObjectType_fields_field(field, _build, { scope }) {
        const { plan } = field;
        if (!plan || !scope.isPgFieldConnection) return field;
        return {
          ...field,
          plan($parent: Step, args, info) {
            const $connection = plan($parent, args, info) as ConnectionStep<unknown>;
            const $select = $connection.getSubplan() as PgSelectStep;
            $select.apply(lambda([args.getRaw("after"), args.getRaw("before")], noteCursors, true));
            return $connection;
          },
        };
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
          // PostGraphile's own applies a literal order while planning, ahead of all that waits for the variables.
          applyPlan(_$parent, $connection: ConnectionStep<unknown>, value) {
            const $select = $connection.getSubplan() as PgSelectStep;
            const sortBy = (names: unknown) => (query: PgSelectQueryBuilder) => {
              for (const name of (names ?? []) as string[]) {
                const order = orders.getValue(name);
                order?.extensions.grafast?.apply?.(query, { value: order, scope: undefined });
              }
              if ((view.uniques as unknown[]).length === 0) breakTies(query);
            };
            $select.apply(lambda(value.getRaw(), sortBy, true));
          },
        };
      },
    },
  },
};
