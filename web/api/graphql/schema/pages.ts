import {
  type ConnectionStep,
  context,
  type FieldArgs,
  lambda,
  sideEffect,
  type Step,
} from "postgraphile/grafast";
import { refusal } from "../errors.ts";
import { limits, overLimit } from "../limits.ts";

type Size = number | null | undefined;

function checked(size: Size, limit: number): Size {
  if (size != null && size < 0) throw refusal("BAD_USER_INPUT", `A page can't have ${size} rows`);
  if (size != null && size > limit)
    throw overLimit(`A page of ${size} rows is too large`, limit, "Read it in several pages.");
  return size;
}

function firstOrDefault([first, last]: readonly [Size, Size]): Size {
  return first ?? (last == null ? limits.defaultPage : null);
}

function mostRows([first, last, offset]: readonly [Size, Size, Size]): number {
  if ((offset ?? 0) < 0) throw refusal("BAD_USER_INPUT", `An offset can't be ${offset}`);
  return Math.max(checked(first, limits.page) ?? 0, checked(last, limits.page) ?? 0);
}

/** Counts a list against the budget, once for each parent, before any step that is planned after this. */
function reserve($parent: Step, $rows: Step<number>): void {
  sideEffect([context().get("caller"), $rows, $parent], ([caller, rows]) => caller.budget.reserve(rows));
}

const sizeOf = (args: FieldArgs, name: string): Step<Size> => args.getRaw(name) as Step<Size>;

/** Gives every list, at any depth, a default page, a largest page and a cost. */
export const pages: GraphileConfig.Plugin = {
  name: "MillracePagesPlugin",
  schema: {
    hooks: {
      GraphQLObjectType_fields_field(field, _build, { scope }) {
        const { plan } = field;
        if (!plan || !scope.isPgFieldConnection) return field;
        return {
          ...field,
          plan($parent: Step, args, info) {
            const $last = sizeOf(args, "last");
            const $first = lambda([sizeOf(args, "first"), $last], firstOrDefault);
            reserve($parent, lambda([$first, $last, sizeOf(args, "offset")], mostRows));
            const $connection = plan($parent, args, info) as ConnectionStep<unknown>;
            $connection.setFirst($first);
            return $connection;
          },
        };
      },
      GraphQLObjectType_fields_field_args_arg(arg, _build, { scope }) {
        if (!scope.isPgFieldConnection) return arg;
        if (scope.argName === "first") {
          // Without its own plan, which the field's replaces.
          return {
            type: arg.type,
            description: `By default ${limits.defaultPage}, and at most ${limits.page}.`,
          };
        }
        // The manual explains the rest once, rather than on every list.
        return { ...arg, description: undefined };
      },
    },
  },
};

export function reserveLogPage($parent: Step, args: FieldArgs): void {
  reserve(
    $parent,
    lambda(sizeOf(args, "maxLines"), (size) => checked(size, limits.logPage) ?? 0),
  );
}
