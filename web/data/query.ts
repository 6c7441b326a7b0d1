import { print } from "@0no-co/graphql.web";
import { keepPreviousData, useQuery as useCachedQuery } from "@tanstack/react-query";
import type { TadaDocumentNode } from "gql.tada";
import { useRef, useState } from "react";
import { request } from "./request.ts";

export interface QueryOptions {
  /** The pause between refreshes while the tab is visible. With false, it refreshes only after a mutation. */
  refreshMs?: number | false;
  enabled?: boolean;
}

export interface Query<Result> {
  /** The last answer. It stays while the next is on its way, even for other variables, and if a refresh fails. */
  data: Result | undefined;
  error: Error | null;
  /** `data` still answers the previous variables. */
  isOutdated: boolean;
  refetch: () => void;
}

const liveMs = 750;
/** After a slow answer the pause is this many times as long, so that open tabs can't keep the database busy. */
const restFactor = 3;
const longestRestMs = 10_000;

/** Like useQuery, for what takes several requests. `key` must hold all that `load` depends on. */
export function useLoad<Result>(
  key: unknown[],
  load: () => Promise<Result>,
  { refreshMs = liveMs, enabled }: QueryOptions = {},
): Query<Result> {
  const tookMs = useRef(0);
  const { data, error, isSuccess, isPlaceholderData, refetch } = useCachedQuery({
    queryKey: key,
    queryFn() {
      const began = performance.now();
      return load().finally(() => (tookMs.current = performance.now() - began));
    },
    enabled,
    placeholderData: keepPreviousData,
    refetchOnWindowFocus: refreshMs !== false,
    refetchInterval: () =>
      refreshMs && Math.max(refreshMs, Math.min(tookMs.current * restFactor, longestRestMs)),
  });
  // Until it has data, the cache forgets an error at each new attempt, which would make the message blink.
  const [lastError, setLastError] = useState(error);
  if (error !== lastError && (error || isSuccess)) setLastError(error);
  return { data, error: lastError, isOutdated: isPlaceholderData, refetch: () => void refetch() };
}

/** A query that keeps itself current. Parts of the answer that haven't changed keep their identity. */
export function useQuery<Result, Variables>(
  document: TadaDocumentNode<Result, Variables>,
  variables: NoInfer<Variables>,
  options?: QueryOptions,
): Query<Result> {
  return useLoad([print(document), variables], () => request(document, variables), options);
}
