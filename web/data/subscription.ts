import { print } from "@0no-co/graphql.web";
import type { TadaDocumentNode } from "gql.tada";
import { createClient } from "graphql-ws";
import { useEffect, useEffectEvent } from "react";
import { errorOf, type Refusal } from "./request.ts";

const reconnectMs = 1000;

const client = createClient({
  url: () => `${location.origin.replace(/^http/, "ws")}/graphql`,
  lazyCloseTimeout: 10_000,
  retryAttempts: 0,
});

interface Listener<Result> {
  onData: (data: Result) => void;
  onError?: (error: Error) => void;
  onComplete?: () => void;
}

/**
 * Follows a subscription, unless `variables` is null. After a lost server it starts again with the same variables,
 * so events may repeat.
 */
export function useSubscription<Result, Variables>(
  document: TadaDocumentNode<Result, Variables>,
  variables: NoInfer<Variables> | null,
  listener: Listener<Result>,
): void {
  const current = useEffectEvent(() => listener);
  const query = print(document);
  const variablesText = JSON.stringify(variables);

  useEffect(() => {
    const given = JSON.parse(variablesText) as Record<string, unknown> | null;
    if (!given) return undefined;
    let stop: () => void;

    function start(): void {
      let isOver = false;
      // No refusal means that the socket closed.
      function fail(refusal: Refusal | undefined): void {
        if (isOver) return;
        isOver = true;
        if (refusal && refusal.extensions?.code !== "UNAVAILABLE")
          return current().onError?.(errorOf(refusal));
        const timer = setTimeout(start, reconnectMs);
        stop = () => clearTimeout(timer);
      }
      const unsubscribe = client.subscribe<Result>(
        { query, variables: given },
        {
          next: ({ data, errors }) => (data && !errors ? current().onData(data) : fail(errors?.[0])),
          error: (cause) => fail(Array.isArray(cause) ? (cause[0] as Refusal) : undefined),
          complete: () => isOver || current().onComplete?.(),
        },
      );
      stop = () => {
        isOver = true;
        unsubscribe();
      };
    }

    start();
    return () => stop();
  }, [query, variablesText]);
}
