import { useState } from "react";
import type { Draft } from "./param-field.tsx";
import { type Conf, jsonOf, readJson, typeOf } from "./params.ts";

interface State {
  conf: Conf;
  drafts: ReadonlyMap<string, Draft | undefined>;
  /** The JSON as it was typed, until the form changes. */
  json?: string;
  jsonFault?: "notJson" | "notObject";
}

export interface Input extends State {
  json: string;
  setParam: (name: string, value: unknown, draft?: Draft) => void;
  setJson: (text: string) => void;
  reset: (conf: Conf) => void;
}

/** A run's conf, edited through the form and as JSON. Whichever was typed in last keeps its text. */
export function useInput(initial: Conf): Input {
  const [state, setState] = useState<State>({ conf: initial, drafts: new Map() });
  return {
    ...state,
    json: state.json ?? jsonOf(state.conf, 2),
    setParam: (name, value, draft) =>
      setState(({ conf, drafts }) => ({
        conf: { ...conf, [name]: value },
        drafts: new Map(drafts).set(name, draft),
      })),
    setJson(json) {
      const { value, fault } = readJson(json.trim() || "{}");
      if (typeOf(value) === "object") setState({ conf: value as Conf, drafts: new Map(), json });
      else setState({ ...state, json, jsonFault: fault ? "notJson" : "notObject" });
    },
    reset: (conf) => setState({ conf, drafts: new Map() }),
  };
}
