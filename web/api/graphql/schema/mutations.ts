import { type PgResource, type PgResourceParameter, TYPES } from "postgraphile/@dataplan/pg";
import {
  constant,
  type FieldArgs,
  type GrafastFieldConfig,
  sideEffect,
  type Step,
} from "postgraphile/grafast";
import {
  getNullableType,
  GraphQLBoolean,
  GraphQLList,
  GraphQLNonNull,
  type GraphQLOutputType,
} from "postgraphile/graphql";
import { refusal } from "../errors.ts";
import { rowOf, viewNamed } from "./rows.ts";
import { type FunctionTags, functions } from "./tags.ts";

type SqlFunction = PgResource & { parameters: PgResourceParameter[] };

function resultType(
  build: GraphileBuild.Build,
  routine: SqlFunction,
  { returns }: FunctionTags,
): GraphQLOutputType {
  const codec = returns ? viewNamed(build, returns).codec : routine.codec;
  if (codec === TYPES.void) return GraphQLBoolean;
  const type = build.getGraphQLTypeByPgCodec(codec, "output") as GraphQLOutputType;
  return routine.isUnique ? type : new GraphQLList(new GraphQLNonNull(type));
}

function mutationFor(build: GraphileBuild.Build, routine: SqlFunction): GrafastFieldConfig<Step> {
  const tags = functions[routine.name] ?? {};
  const call = build.pgGetArgDetailsFromParameters(routine, routine.parameters);
  const nullable = tags.nullable?.map((name) => build.inflection.camelCase(name)) ?? [];

  function plan(_root: Step, args: FieldArgs): Step {
    for (const name of nullable) {
      // Null removes a password or a limit, so forgetting the argument must not mean null.
      sideEffect(args.getRaw(name), (value) => {
        if (value === undefined)
          throw refusal("BAD_USER_INPUT", `The argument ${name} is required, though it may be null`);
      });
    }
    const $result = routine.execute(call.makeArgs(args), "mutation") as Step;
    if (!tags.returns) return routine.codec === TYPES.void ? constant(true) : $result;
    return rowOf(build, tags.returns, (column) =>
      column === tags.resultIs ? $result : args.getRaw(build.inflection.camelCase(column)),
    );
  }

  const args = call.argDetails.map(({ graphqlArgName: name, inputType: type }) =>
    nullable.includes(name)
      ? ([name, { type: getNullableType(type), description: "Required, but may be null." }] as const)
      : ([name, { type }] as const),
  );
  return {
    description: routine.description,
    type: resultType(build, routine, tags),
    args: Object.fromEntries(args),
    plan,
  };
}

/**
 * A mutation for each volatile function, with the function's own arguments. It returns the row that its tags name,
 * or else what the function returns, with true for nothing.
 */
export const mutations: GraphileConfig.Plugin = {
  name: "MillraceMutationsPlugin",
  schema: {
    entityBehavior: {
      pgResource: {
        override: (behavior, resource) =>
          resource.parameters ? [behavior, "-mutationField", "-connection", "list"] : behavior,
      },
    },
    hooks: {
      GraphQLObjectType_fields(fields, build, { scope, fieldWithHooks }) {
        if (!scope.isRootMutation) return fields;
        for (const routine of Object.values(build.input.pgRegistry.pgResources) as SqlFunction[]) {
          if (!routine.isMutation || functions[routine.name]?.isHidden) continue;
          const fieldName = build.inflection.camelCase(routine.name);
          fields[fieldName] = fieldWithHooks({ fieldName }, mutationFor(build, routine));
        }
        return fields;
      },
    },
  },
};
