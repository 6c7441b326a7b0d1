import type { PgSelectQueryBuilder, PgSelectStep } from "postgraphile/@dataplan/pg";
import { type ConnectionStep, lambda, type Step } from "postgraphile/grafast";
import { sql } from "postgraphile/pg-sql2";
import { limits } from "../limits.ts";

type Change = (query: PgSelectQueryBuilder) => void;

interface Arguments {
  orderBy?: unknown;
  filter?: Record<string, Record<string, unknown> | null | undefined> | null;
  first?: number | null;
  offset?: number | null;
  last?: number | null;
  after?: unknown;
  before?: unknown;
}

/** For an order by duration and nothing else. */
function directionOf(orderBy: unknown): "ASC" | "DESC" | undefined {
  return /^DURATION_(ASC|DESC)$/.exec(String(orderBy))?.[1] as "ASC" | "DESC" | undefined;
}

/** The value under this name, if nothing else is given. */
function sole<Value>(given: Record<string, Value> | null | undefined, name: string): Value | undefined {
  const isAlone = Object.entries(given ?? {}).every(([key, value]) => key === name || value == null);
  return isAlone ? given?.[name] : undefined;
}

function breakTiesByRun(orderBy: unknown): Change {
  const direction = directionOf(orderBy);
  return (query) => direction && query.orderBy({ attribute: "run_number", direction });
}

function narrowToLeadingRuns({ orderBy, filter, first, offset, last, after, before }: Arguments): Change {
  const direction = directionOf(orderBy);
  const dagId = sole(sole(filter, "dagId"), "equalTo");
  // One more tells whether there is a next page.
  const rows = (first ?? limits.defaultPage) + (offset ?? 0) + 1;
  return (query) => {
    // totalCount is an aggregate, and needs every row.
    if (
      !direction ||
      typeof dagId !== "string" ||
      (last ?? after ?? before) != null ||
      query.mode === "aggregate"
    )
      return;
    query.where(sql`${query.alias}.run_number = any (array(
      select millrace.runs_by_task_duration(d.dag_id, ${sql.value(rows)}, ${sql.value(direction === "DESC")})
      from millrace.dags d where d.dag_id = ${sql.value(dagId)}))`);
  };
}

const isTheList = (scope: { isRootQuery?: boolean; fieldName?: string }): boolean =>
  scope.isRootQuery === true && scope.fieldName === "taskInstances";

/** Reads a DAG's longest or shortest task instances from the few runs that can hold them. */
export const byDuration: GraphileConfig.Plugin = {
  name: "MillraceByDurationPlugin",
  after: ["MillraceOrderingPlugin"],
  schema: {
    hooks: {
      GraphQLObjectType_fields_field(field, _build, { scope }) {
        const { plan } = field;
        if (!plan || !isTheList(scope)) return field;
        return {
          ...field,
          plan($parent: Step, args, info) {
            const $connection = plan($parent, args, info) as ConnectionStep<unknown>;
            const $select = $connection.getSubplan() as PgSelectStep;
            $select.apply(lambda(args.getRaw() as Step<Arguments>, narrowToLeadingRuns, true));
            return $connection;
          },
        };
      },
      GraphQLObjectType_fields_field_args_arg(arg, _build, { scope }) {
        if (scope.argName !== "orderBy" || !isTheList(scope)) return arg;
        return {
          ...arg,
          applyPlan($parent, $connection: ConnectionStep<unknown>, value, info) {
            const $select = $connection.getSubplan() as PgSelectStep;
            arg.applyPlan?.($parent, $connection, value, info);
            $select.apply(lambda(value.getRaw(), breakTiesByRun, true));
          },
        };
      },
    },
  },
};
