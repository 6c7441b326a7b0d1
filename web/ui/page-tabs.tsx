import { Tabs } from "@mantine/core";
import { useSearchParams } from "next/navigation";
import { type ReactNode, useEffect, useRef } from "react";

export interface Tab {
  name: string;
  label: string;
  content: ReactNode;
}

/** The first is the default. Each starts from a clean address, since one's filters mean nothing to the next. */
export function PageTabs({ label, tabs }: { label: string; tabs: Tab[] }): ReactNode {
  const wanted = useSearchParams().get("tab");
  const current = tabs.find(({ name }) => name === wanted) ?? tabs[0]!;
  const strip = useRef<HTMLDivElement>(null);
  // On a phone, the chosen tab may be beyond the edge.
  useEffect(() => {
    strip.current
      ?.querySelector("[aria-selected=true]")
      ?.scrollIntoView({ block: "nearest", inline: "center" });
  }, [current.name]);

  function show(name: string | null): void {
    if (name === current.name) return;
    history.pushState(null, "", name === tabs[0]!.name ? location.pathname : `?tab=${name}`);
  }

  return (
    <Tabs value={current.name} onChange={show} activateTabWithKeyboard={false} keepMounted={false}>
      <div ref={strip} style={{ overflowX: "auto" }}>
        <Tabs.List aria-label={label} miw="max-content">
          {tabs.map((tab) => (
            <Tabs.Tab key={tab.name} value={tab.name} fw={500} px="sm" style={{ outlineOffset: -2 }}>
              {tab.label}
            </Tabs.Tab>
          ))}
        </Tabs.List>
      </div>
      <Tabs.Panel key={current.name} value={current.name} pt="sm">
        {current.content}
      </Tabs.Panel>
    </Tabs>
  );
}
