import type { PgSelectQueryBuilder, PgSelectStep } from "postgraphile/@dataplan/pg";
import { type ConnectionStep, context, lambda, type Step } from "postgraphile/grafast";
import { sql } from "postgraphile/pg-sql2";
import { type VisibleDags, visibleDagsQuery } from "../../visible-dags.ts";
import type { Caller } from "../caller.ts";

type Filter = { dagId?: { equalTo?: string | null } | null } | null | undefined;

async function narrowToVisibleDags([caller, filter]: readonly [Caller, Filter]): Promise<
  ((query: PgSelectQueryBuilder) => void) | null
> {
  if (filter?.dagId?.equalTo != null) return null;
  const { rows } = await caller.withPgClient(null, (client) =>
    client.query<VisibleDags>({ text: visibleDagsQuery }),
  );
  const ids = rows[0]?.ids;
  return ids ? (query) => query.where(sql`${query.alias}.dag_id = any (${sql.value(ids)}::text[])`) : null;
}

/** Keeps a reader of few DAGs from walking the history of all. */
export const history: GraphileConfig.Plugin = {
  name: "MillraceHistoryPlugin",
  schema: {
    hooks: {
      GraphQLObjectType_fields_field(field, _build, { scope }) {
        const { plan } = field;
        if (!plan || !scope.isRootQuery || !["dagRuns", "taskInstances"].includes(scope.fieldName))
          return field;
        return {
          ...field,
          plan($parent: Step, args, info) {
            const $connection = plan($parent, args, info) as ConnectionStep<unknown>;
            const $select = $connection.getSubplan() as PgSelectStep;
            const $filter = args.getRaw("filter") as Step<Filter>;
            $select.apply(lambda([context().get("caller"), $filter], narrowToVisibleDags));
            return $connection;
          },
        };
      },
    },
  },
};
