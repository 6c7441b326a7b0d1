import type { ReactNode } from "react";

/** A page under a dynamic segment is exported once, with "_" for the id. The webserver serves it for every id. */
export function placeholderFor(param: string): () => Record<string, string>[] {
  return () => [{ [param]: "_" }];
}

export function PassThrough({ children }: { children: ReactNode }): ReactNode {
  return children;
}
