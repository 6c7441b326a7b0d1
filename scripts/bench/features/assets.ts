import type { Installation } from "../rig/installation.ts";
import { loadDagFile } from "./dag-file.ts";
import { type Feature, type Input, PAGE } from "./feature.ts";

const uriOf = ({ dagId }: Input): string => `s3://${dagId}/0`;

/** An asset for each task. The first gets `entries` events, which wait, since the others get none. */
export async function declareAssets(site: Installation, input: Input): Promise<void> {
  const { dagId, tasks, entries } = input;
  await loadDagFile(site, `${dagId}_consumer`, `defineAssets("${dagId}", ${tasks})`);
  await site.client.query("select count(emit_asset_event($1)) from generate_series(1, $2)", [
    uriOf(input),
    entries,
  ]);
}

export function assetFeatures(input: Input): (Feature | (() => Feature))[] {
  const uri = uriOf(input);
  let emitted = 0;
  return [
    {
      name: "list assets",
      sql: "select * from assets",
      cli: ["assets", "list", "-o", "json"],
      graphql: `{ assets(first: ${PAGE}) { nodes { uri producingDags consumingDags lastEventAt } } }`,
      rest: [`/assets?limit=${PAGE}`],
      expect: { rows: Math.min(input.tasks, PAGE) },
    },
    {
      name: "list asset events",
      sql: `select * from asset_events order by event_id desc limit ${PAGE}`,
      graphql: `{ assetEvents(first: ${PAGE}) { nodes { uri extra emittedAt } } }`,
      rest: [`/assets/events?limit=${PAGE}`],
      expect: { rows: Math.min(input.entries, PAGE) },
    },
    () => {
      const extra = { number: ++emitted };
      return {
        name: "emit an asset event",
        sql: `select emit_asset_event('${uri}', '${JSON.stringify(extra)}')`,
        cli: ["assets", "emit", uri, "--extra", JSON.stringify(extra)],
        graphql: `mutation { emitAssetEvent(uri: "${uri}", extra: { number: ${extra.number} }) { eventId } }`,
        rest: ["/assets/events", { uri, extra }],
        expect: {
          rows: 1,
          of: `asset_events where uri = '${uri}' and extra ->> 'number' = '${extra.number}'`,
        },
      };
    },
  ];
}
