import { execute } from "postgraphile/grafast";
import {
  type DocumentNode,
  type ExecutionArgs,
  type ExecutionResult,
  getOperationAST,
  GraphQLError,
  type GraphQLSchema,
  parse,
  validate,
} from "postgraphile/graphql";
import { z } from "zod";
import type { Actor } from "../../../db/client/acting.ts";
import { type Caller, createCaller, type Services } from "./caller.ts";
import { publicErrors, refusal } from "./errors.ts";
import { checkShape, limits } from "./limits.ts";

const cachedDocuments = 200;
const longestCachedQuery = 20_000;

const requestShape = z.object({
  query: z.string(),
  operationName: z.string().nullish(),
  variables: z.record(z.string(), z.unknown()).nullish(),
});

export interface Operation extends ExecutionArgs {
  kind: "query" | "mutation" | "subscription";
  contextValue: Pick<Caller, "withPgClient"> & { caller: Caller };
}

/** Turns a request into an operation that may run, or into the reasons why not. */
export type Prepare = (actor: Actor, request: unknown) => Promise<Operation | GraphQLError[]>;

export function createPreparer(schema: GraphQLSchema, services: Services): Prepare {
  // Grafast reuses a plan only for the very same document.
  const documents = new Map<string, DocumentNode>();

  function readDocument(query: string): DocumentNode | GraphQLError[] {
    const known = documents.get(query);
    if (known) return known;
    const document = parse(query, { maxTokens: limits.tokens });
    checkShape(document);
    const mistakes = validate(schema, document);
    if (mistakes.length > 0) return publicErrors(mistakes, services.log);
    if (documents.size >= cachedDocuments) documents.clear();
    if (query.length <= longestCachedQuery) documents.set(query, document);
    return document;
  }

  return async (actor, request) => {
    try {
      const caller = createCaller(services, actor);
      await caller.act(async () => undefined);
      const { data, error } = requestShape.safeParse(request);
      if (error) {
        const hint = 'Send one object, such as {"query": "{ me { username } }", "variables": {}}.';
        throw refusal("BAD_REQUEST", `This is not a GraphQL request: ${z.prettifyError(error)}`, hint);
      }
      JSON.stringify(data, refuseHalfCharacters);
      const document = readDocument(data.query);
      if (Array.isArray(document)) return document;
      const operationName = data.operationName || undefined;
      const kind = getOperationAST(document, operationName)?.operation;
      if (!kind) throw refusal("BAD_REQUEST", "operationName must name one of the query's operations");
      const contextValue = { caller, withPgClient: caller.withPgClient };
      return { kind, schema, document, operationName, variableValues: data.variables, contextValue };
    } catch (error) {
      return publicErrors([error], services.log);
    }
  };
}

/** On its way to PostgreSQL such text would silently change. */
function refuseHalfCharacters(_key: string, value: unknown): unknown {
  if (typeof value !== "string" || value.isWellFormed()) return value;
  throw refusal("BAD_USER_INPUT", "Text can't contain half of a surrogate pair (\\ud800 to \\udfff)");
}

/** Answers a query or a mutation. */
export async function answer(operation: Operation): Promise<ExecutionResult> {
  const { budget, ending, services } = operation.contextValue.caller;
  try {
    const { data, errors } = (await execute(operation)) as ExecutionResult;
    if (!errors || ending.signal.aborted) return { data };
    const isCutShort = budget.isOverdrawn && operation.kind !== "mutation";
    return { errors: publicErrors(errors, services.log), data: isCutShort ? null : data };
  } catch (error) {
    return { errors: publicErrors([error], services.log) };
  }
}
