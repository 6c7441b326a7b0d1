import type { ComponentType, ReactNode } from "react";
import { useLoad } from "@/data/query.ts";
import { Loaded } from "./feedback.tsx";

/** Loads a part's code when it is first shown. `next/dynamic` would suspend, which React holds for at least 300 ms. */
export function lazy<Props extends object>(
  name: string,
  load: () => Promise<ComponentType<Props>>,
): ComponentType<Props> {
  return function Lazy(props: Props): ReactNode {
    const query = useLoad(["code", name], load, { refreshMs: false });
    return <Loaded query={query}>{(Part) => <Part {...props} />}</Loaded>;
  };
}
