import { useEffect, useMemo, useState, useSyncExternalStore } from "react";
import { graphql } from "@/data/graphql.ts";
import { request } from "@/data/request.ts";
import { useSubscription } from "@/data/subscription.ts";
import type { InstanceIds } from "@/ui/paths.ts";
import { type LogState, LogStore } from "./log-store.ts";
import { failingLine, failureReach, fold, plainText } from "./text.ts";

const ReadLog = graphql(`
  query ReadLog(
    $dagId: String!
    $runId: String!
    $taskId: String!
    $mapIndex: Int!
    $tryNumber: Int!
    $afterLine: Int!
    $maxLines: Int!
  ) {
    readLog(
      dagId: $dagId
      runId: $runId
      taskId: $taskId
      mapIndex: $mapIndex
      tryNumber: $tryNumber
      afterLine: $afterLine
      maxLines: $maxLines
    ) {
      lineNumber
      loggedAt
      line
    }
  }
`);

const LogTail = graphql(`
  subscription LogTail(
    $dagId: String!
    $runId: String!
    $taskId: String!
    $mapIndex: Int!
    $tryNumber: Int!
    $afterLine: Int!
  ) {
    logTail(
      dagId: $dagId
      runId: $runId
      taskId: $taskId
      mapIndex: $mapIndex
      tryNumber: $tryNumber
      afterLine: $afterLine
    ) {
      lineNumber
      loggedAt
      line
    }
  }
`);

export interface LoggedTry {
  tryNumber: number;
  logLines: number;
  state: string;
  error: string | null;
  endDate: string | null;
}

const retryMs = 1000;

/** It stays with the try that it began with, so give its component a key. */
export function useLog(ids: InstanceIds, attempt: LoggedTry): [LogState, LogStore] {
  const { tryNumber, logLines } = attempt;
  const [{ store, tail }] = useState(() => {
    const key = { ...ids, tryNumber };
    return {
      store: new LogStore(
        async (afterLine, maxLines) =>
          (await request(ReadLog, { ...key, afterLine, maxLines })).readLog ?? [],
        logLines,
      ),
      tail: attempt.endDate ? null : { ...key, afterLine: logLines },
    };
  });
  // Should the socket fail, the count that the page polls still brings new lines, a little later.
  useEffect(() => store.grow(logLines), [store, logLines]);
  useSubscription(LogTail, tail, { onData: ({ logTail }) => store.add(logTail) });
  return [useSyncExternalStore(store.subscribe, store.state), store];
}

/** Keeps these lines loaded, through outages too, and says whether they have been. */
export function useLines(store: LogStore, first: number, last: number): boolean {
  const [loaded, setLoaded] = useState<{ first: number; last: number }>();
  useEffect(() => {
    if (last < first) return undefined;
    let isWanted = true;
    function load(): void {
      if (!isWanted) return;
      store.load(first, last).then(
        () => isWanted && setLoaded({ first, last }),
        () => setTimeout(load, retryMs),
      );
    }
    load();
    return () => void (isWanted = false);
  }, [store, first, last]);
  return last < first || (loaded?.first === first && loaded.last === last);
}

export function useFailingLine(store: LogStore, log: LogState, attempt: LoggedTry): number | undefined {
  const error = attempt.state === "failed" ? attempt.error : null;
  const first = Math.max(1, log.count - failureReach);
  const isLoaded = useLines(store, first, error ? log.count : 0);
  return useMemo(() => {
    if (!error || !isLoaded) return undefined;
    const end = log.lines.slice(first - 1).filter((line) => line !== undefined);
    return failingLine(end, error);
  }, [log, first, error, isLoaded]);
}

const searchable = new WeakMap<object, string>();

/** The numbers of the lines that hold `search`, in any letter case. Searching reads the whole log. */
export function useMatches(
  store: LogStore,
  log: LogState,
  search: string,
): { matches: number[]; isComplete: boolean } {
  const isComplete = useLines(store, 1, search ? log.count : 0);
  const matches = useMemo(() => {
    const sought = fold(search);
    const found: number[] = [];
    if (!sought) return found;
    for (const line of log.lines) {
      if (!line) continue;
      let text = searchable.get(line);
      if (text === undefined) searchable.set(line, (text = fold(plainText(line.line))));
      if (text.includes(sought)) found.push(line.lineNumber);
    }
    return found;
  }, [log, search]);
  return { matches, isComplete };
}
