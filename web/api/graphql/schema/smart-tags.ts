import { type PgSmartTagRule, pgSmartTags } from "postgraphile/utils";
import { functions, type Parent, views, type ViewTags } from "./tags.ts";

function foreignKey([field, { view, from, to = views[view]?.key, back, isOneWay }]: [
  string,
  Parent,
]): string {
  return [
    `(${from ?? to}) references ${view} (${to})`,
    `@fieldName ${field}`,
    back ? `@foreignFieldName ${back}` : "@backwardBehavior -*",
    ...(isOneWay ? ["@forwardBehavior -*"] : []),
  ].join("|");
}

/** PostGraphile joins only to unique columns. These get no look-up of their own. */
function otherKeys(view: string): string[] {
  const links = Object.values(views).flatMap(({ parents = {} }) => Object.values(parents));
  return [
    ...new Set(links.flatMap((link) => (link.view === view && link.to ? `${link.to}|@behavior -*` : []))),
  ];
}

function viewRules([view, { row, key, order, notNull, parents = {} }]: [string, ViewTags]): PgSmartTagRule[] {
  const tags = {
    ...(row && { name: row }),
    ...(key && { primaryKey: key }),
    ...(order && { defaultOrder: order }),
    unique: otherKeys(view),
    foreignKey: Object.entries(parents).map(foreignKey),
  };
  return [
    { kind: "class", match: `millrace.${view}`, tags },
    ...(notNull?.split(",") ?? []).map((column): PgSmartTagRule => ({
      kind: "attribute",
      match: `millrace.${view}.${column}`,
      tags: { notNull: true },
    })),
  ];
}

/** tags.ts in PostGraphile's own notation, which would otherwise clutter the comments that psql shows. */
export const smartTags = pgSmartTags([
  ...Object.entries(views).flatMap(viewRules),
  ...Object.entries(functions)
    .filter(([, { isHidden }]) => isHidden)
    .map(([name]): PgSmartTagRule => ({
      kind: "procedure",
      match: `millrace.${name}`,
      tags: { behavior: "-*" },
    })),
]);
