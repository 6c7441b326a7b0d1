import type { PgCodec } from "postgraphile/@dataplan/pg";

/** `dags` and `dag(dagId:)`, in place of `allDags` and `dagByDagId`. */
export const names: GraphileConfig.Plugin = {
  name: "MillraceNamesPlugin",
  inflection: {
    replace: {
      allRowsConnection(_previous, _preset, resource) {
        return this.camelCase(resource.extensions?.pg?.name ?? String(resource.name));
      },
      rowByUnique(_previous, _preset, { resource }) {
        return this.camelCase(this.tableType(resource.codec as PgCodec));
      },
      // A function's rows are a plain list, since its own arguments page it.
      customQueryListField(_previous, _preset, details) {
        return this.customQueryField(details);
      },
      _schemaPrefix: () => "",
    },
  },
  schema: {
    hooks: {
      // These would each say "Filter by the object's `x` field".
      GraphQLInputObjectType_fields_field: (field, _build, { scope }) =>
        scope.isPgConnectionFilterField ? { ...field, description: undefined } : field,
    },
  },
};
