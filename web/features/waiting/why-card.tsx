import { Popover, Stack, Text } from "@mantine/core";
import { useDebouncedCallback, useWindowEvent } from "@mantine/hooks";
import { type ReactNode, type SyntheticEvent, useState } from "react";
import { idsOf, type InstanceIds } from "@/ui/paths.ts";
import { nameOf } from "../actions/operations.ts";
import { useT } from "./messages.ts";
import { isWaiting, useReasons } from "./query.ts";
import { ReasonLines } from "./why.tsx";

interface Pointed {
  path: string;
  box: DOMRect;
}

function waitingTaskAt(element: Element): Pointed | undefined {
  const link = element.closest<HTMLAnchorElement>("a[href*='/tasks/']");
  const state = link?.closest<HTMLElement>("[data-state]")?.dataset.state;
  return link && state && isWaiting(state)
    ? { path: link.pathname, box: link.getBoundingClientRect() }
    : undefined;
}

type Side = "left" | "top";

/** Says why, beside any link to a waiting task in it that is pointed at or has the focus. One card serves thousands. */
export function WhyOnPointing({ side, children }: { side: Side; children: ReactNode }): ReactNode {
  const [pointed, setPointed] = useState<Pointed>();
  const settle = useDebouncedCallback(
    (element?: Element) => setPointed(element && waitingTaskAt(element)),
    250,
  );
  const hide = (): void => {
    settle.cancel();
    setPointed(undefined);
  };
  useWindowEvent("keydown", ({ key }) => key === "Escape" && hide());
  useWindowEvent("wheel", hide, { passive: true });

  // The card is elsewhere in the document, but its events come here, and keep it open.
  function point({ target, currentTarget }: SyntheticEvent): void {
    if (currentTarget.contains(target as Element)) settle(target as Element);
    else settle.cancel();
  }

  return (
    // eslint-disable-next-line jsx-a11y-x/no-static-element-interactions -- It only hears the links in it.
    <div onPointerOver={point} onFocus={point} onPointerLeave={() => settle()} onBlur={() => settle()}>
      {children}
      {pointed && <Card key={pointed.path} ids={idsOf(pointed.path)} box={pointed.box} side={side} />}
    </div>
  );
}

function Card({ ids, box, side }: { ids: InstanceIds; box: DOMRect; side: Side }): ReactNode {
  const t = useT();
  const reasons = useReasons(ids);
  const { left, top, width, height } = box;
  const title = t("whyOf", { name: nameOf(ids) });
  return (
    <Popover opened={reasons.length > 0} position={side} withArrow withRoles={false} shadow="md">
      <Popover.Target>
        <div style={{ position: "fixed", left, top, width, height, pointerEvents: "none" }} />
      </Popover.Target>
      <Popover.Dropdown role="status" aria-label={title} maw="min(380px, 90vw)" px="sm" py={8}>
        <Stack gap={4} style={{ overflowWrap: "anywhere" }}>
          <Text fw={600}>{title}</Text>
          <ReasonLines ids={ids} reasons={reasons} />
        </Stack>
      </Popover.Dropdown>
    </Popover>
  );
}
