import { useSyncExternalStore } from "react";

let isLost = false;
const listeners = new Set<() => void>();

export function reportConnection(isReachable: boolean): void {
  isLost = !isReachable;
  for (const listener of listeners) listener();
}

function subscribe(listener: () => void): () => void {
  listeners.add(listener);
  return () => listeners.delete(listener);
}

/** Whether the latest request failed to reach the webserver or its database. */
export function useIsServerLost(): boolean {
  return useSyncExternalStore(subscribe, () => isLost);
}
