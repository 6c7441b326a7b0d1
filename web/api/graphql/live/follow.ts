import {
  createSourceEventStream,
  type DocumentNode,
  type ExecutionResult,
  GraphQLSchema,
  OperationTypeNode,
  visit,
} from "postgraphile/graphql";
import { publicErrors } from "../errors.ts";
import { answer, type Operation } from "../operation.ts";
import { feeds } from "./subscriptions.ts";

type Answers = AsyncGenerator<ExecutionResult, void>;

/**
 * Gives a subscription's answers. If it fails, the last one says why.
 * Each event is answered as a query, when the caller is ready for it. Grafast's own `subscribe` reads ahead without
 * a bound, so a slow reader of a long log would fill the server's memory.
 */
export function createFollower(schema: GraphQLSchema): (operation: Operation) => Answers {
  const eventSchema = new GraphQLSchema({
    query: schema.getSubscriptionType(),
    extensions: schema.extensions,
  });
  const queries = new WeakMap<DocumentNode, DocumentNode>();

  function asQuery(document: DocumentNode): DocumentNode {
    const operation = OperationTypeNode.QUERY;
    const query =
      queries.get(document) ??
      visit(document, { OperationDefinition: { leave: (node) => ({ ...node, operation }) } });
    queries.set(document, query);
    return query;
  }

  async function* answers(operation: Operation): Answers {
    const { caller } = operation.contextValue;
    try {
      const events = await createSourceEventStream({
        ...operation,
        subscribeFieldResolver: (_root, args, _context, { fieldName }) =>
          feeds[fieldName]?.(caller, args as never),
      });
      if (!(Symbol.asyncIterator in events)) {
        yield { errors: publicErrors(events.errors ?? [], caller.services.log) };
        return;
      }
      const document = asQuery(operation.document);
      for await (const event of events) {
        caller.budget.renew();
        yield await answer({ ...operation, schema: eventSchema, document, rootValue: { event } });
      }
    } catch (error) {
      if (!caller.ending.signal.aborted) yield { errors: publicErrors([error], caller.services.log) };
    }
  }

  return (operation) => {
    // A generator hears of its end only at its next yield, and a quiet subscription has none.
    const generator = answers(operation);
    const end = generator.return.bind(generator);
    generator.return = (value) => {
      operation.contextValue.caller.ending.abort();
      return end(value);
    };
    return generator;
  };
}
