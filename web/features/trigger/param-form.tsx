import { type ReactNode, type RefObject, useEffect, useRef, useState } from "react";
import { useT } from "./messages.ts";
import { ParamField } from "./param-field.tsx";
import type { Conf, Param } from "./params.ts";
import type { Refusal } from "./refusal.ts";
import { type Input, useInput } from "./use-input.ts";

export interface ParamForm {
  params: Param[];
  input: Input;
  /** Each param has a value or a default, and all that was typed could be read. */
  isComplete: boolean;
  wasRefused: boolean;
  refusal: Refusal | undefined;
  /** Shows what is wrong, and moves the focus there. */
  refuse: (why?: Refusal) => void;
  forgetRefusal: () => void;
}

const valueIn = (conf: Conf, { name }: Param): unknown =>
  Object.hasOwn(conf, name) ? conf[name] : undefined;
const isMissing = (conf: Conf, param: Param): boolean =>
  !("default" in param) && valueIn(conf, param) === undefined;

/** The state of a form of params, and a ref for the element around its fields. */
export function useParamForm<Around extends HTMLElement>(
  params: Param[],
  initial: Conf,
): [ParamForm, RefObject<Around | null>] {
  const input = useInput(initial);
  const [refusal, setRefusal] = useState<Refusal>();
  const [refusedCount, setRefusedCount] = useState(0);
  const element = useRef<Around>(null);
  useEffect(() => {
    if (refusedCount > 0) element.current?.querySelector<HTMLElement>("[aria-invalid=true]:enabled")?.focus();
  }, [refusedCount]);
  const form: ParamForm = {
    params,
    input,
    isComplete:
      !input.jsonFault &&
      !params.some((param) => isMissing(input.conf, param) || input.drafts.get(param.name)?.fault),
    wasRefused: refusedCount > 0,
    refusal,
    refuse(why) {
      setRefusal(why);
      setRefusedCount((count) => count + 1);
    },
    forgetRefusal: () => setRefusal(undefined),
  };
  return [form, element];
}

export function ParamFields({ form }: { form: ParamForm }): ReactNode {
  const t = useT();
  const { params, input, refusal } = form;

  function errorOf(param: Param): string | undefined {
    const fault = input.drafts.get(param.name)?.fault;
    if (fault) return t(fault);
    if (form.wasRefused && isMissing(input.conf, param)) return t("required");
    return refusal?.param === param.name ? refusal.message : undefined;
  }

  return params.map((param) => (
    <ParamField
      key={param.name}
      param={param}
      value={valueIn(input.conf, param)}
      draft={input.drafts.get(param.name)}
      error={errorOf(param)}
      onChange={(value, draft) => {
        form.forgetRefusal();
        input.setParam(param.name, value, draft);
      }}
    />
  ));
}
