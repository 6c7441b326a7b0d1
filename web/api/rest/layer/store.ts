import { z } from "@hono/zod-openapi";
import type { Db } from "../../../../db/client/connect.ts";
import { Refusal, refusalFor } from "./errors.ts";
import { pattern } from "./filters.ts";
import { masked, text, updateMask } from "./inputs.ts";
import { exists, one, type Resource } from "./resource.ts";
import { type Entry, getRoute, listRoute, type Request, route } from "./route.ts";

const largestBulk = 1000;

/** Things with a name that people create, change and delete, one by one or in bulk. */
interface Store<Entity extends Record<string, unknown>> {
  of: Resource;
  parameter: "variable_key" | "connection_id" | "pool_name";
  /** The field of an entity that holds its name. */
  nameField: keyof Entity & string;
  nameColumn: string;
  entity: z.ZodType<Entity>;
  patch: z.ZodType<Partial<Entity>> & { shape: object };
  /** `mustExist` true only changes, false only creates, and undefined does either. */
  save(
    request: Request,
    name: string,
    fields: Partial<Entity>,
    mustExist: boolean | undefined,
  ): Promise<unknown>;
  remove(db: Db, name: string): Promise<unknown>;
}

const outcome = z.strictObject({ success: z.array(z.string()), errors: z.array(z.unknown()) });
const bulkReply = z
  .strictObject({ create: outcome.nullable(), update: outcome.nullable(), delete: outcome.nullable() })
  .openapi("Bulk");

function bulkRoute<Entity extends Record<string, unknown>>(store: Store<Entity>): Entry {
  const { of, parameter, nameField, entity } = store;
  const ifMissing = { action_on_non_existence: z.enum(["fail", "skip"]).default("fail") };
  const action = z.discriminatedUnion("action", [
    z.strictObject({
      action: z.literal("create"),
      entities: z.array(entity),
      action_on_existence: z.enum(["fail", "skip", "overwrite"]).default("fail"),
    }),
    z.strictObject({ action: z.literal("update"), entities: z.array(entity), ...ifMissing }),
    z.strictObject({ action: z.literal("delete"), entities: z.array(text), ...ifMissing }),
  ]);

  /** False when it is skipped. */
  async function apply(
    request: Request,
    step: z.output<typeof action>,
    name: string,
    fields: Partial<Entity>,
  ): Promise<boolean> {
    const creates = step.action === "create";
    const choice = creates ? step.action_on_existence : step.action_on_non_existence;
    if (choice === "skip" && (await exists(request.db, of.from, { [parameter]: name })) === creates)
      return false;
    if (step.action === "delete") await store.remove(request.db, name);
    else await store.save(request, name, fields, choice === "overwrite" ? undefined : !creates);
    return true;
  }

  return route(`PATCH /${of.plural}`, {
    id: `bulk_${of.plural}`,
    summary: `Create, change and delete ${of.plural}, all or nothing`,
    needs: `edit_${of.plural}`,
    body: z.strictObject({ actions: z.array(action) }),
    reply: bulkReply,
    async run(request) {
      const { actions } = request.body;
      if (actions.flatMap((step): unknown[] => step.entities).length > largestBulk) {
        throw new Refusal(413, `A bulk request has at most ${largestBulk} entities`);
      }
      const reply: z.output<typeof bulkReply> = { create: null, update: null, delete: null };
      for (const step of actions) {
        const { success } = (reply[step.action] ??= { success: [], errors: [] });
        for (const each of step.entities) {
          const [name, fields] = typeof each === "string" ? [each, {}] : [String(each[nameField]), each];
          try {
            if (await apply(request, step, name, fields)) success.push(name);
          } catch (error) {
            const refusal = refusalFor(error);
            if (!refusal) throw error;
            throw new Refusal(
              refusal.status,
              `Could not ${step.action} '${name}', so nothing was changed: ${refusal.message}`,
            );
          }
        }
      }
      return JSON.stringify(reply);
    },
  });
}

export function storeRoutes<Entity extends Record<string, unknown>>(store: Store<Entity>): Entry[] {
  const { of, parameter, nameField } = store;
  const { noun, plural } = of;
  const path = `/${plural}/{${parameter}}` as const;
  const [reads, edits] = [{ needs: `read_${plural}` }, { needs: `edit_${plural}` }];
  return [
    listRoute(
      `/${plural}`,
      of,
      { id: `get_${plural}`, summary: `List ${plural}`, ...reads },
      { [`${parameter}_pattern`]: pattern(store.nameColumn) },
    ),
    getRoute(path, of, { id: `get_${noun}`, summary: `Get a ${noun}`, ...reads }),
    route(`POST /${plural}`, {
      id: `post_${noun}`,
      summary: `Create a ${noun}`,
      ...edits,
      body: store.entity,
      status: 201,
      reply: of.schema,
      async run(request) {
        const name = String(request.body[nameField]);
        await store.save(request, name, request.body, false);
        return one(request.db, of, { [parameter]: name });
      },
    }),
    route(`PATCH ${path}`, {
      id: `patch_${noun}`,
      summary: `Change the fields of a ${noun} that are given, or that update_mask names`,
      ...edits,
      query: updateMask,
      body: store.patch,
      reply: of.schema,
      async run(request) {
        const { db, params, query, body } = request;
        const name = String(params[parameter]);
        if ([body[nameField], body[noun]].some((given) => (given ?? name) !== name)) {
          throw new Refusal(400, `A ${noun} can't be renamed. Create another.`);
        }
        await store.save(request, name, masked(body, query.update_mask, store.patch.shape), true);
        return one(db, of, params);
      },
    }),
    route(`DELETE ${path}`, {
      id: `delete_${noun}`,
      summary: `Delete a ${noun}`,
      run: async ({ db, params }) => void (await store.remove(db, String(params[parameter]))),
    }),
    bulkRoute(store),
  ];
}
