import { Anchor, type AnchorProps } from "@mantine/core";
// eslint-disable-next-line no-restricted-imports -- This is the one wrapper.
import NextLink from "next/link";
import { useRouter } from "next/navigation";
import type { ComponentProps, MouseEvent, ReactNode } from "react";

/** An unstyled link within the console, for `component={Link}`. */
export function Link(props: Omit<ComponentProps<typeof NextLink>, "prefetch">): ReactNode {
  return <NextLink {...props} prefetch={false} />;
}

export function TextLink(props: AnchorProps & { href: string; children: ReactNode }): ReactNode {
  return <Anchor component={Link} style={{ overflowWrap: "anywhere" }} {...props} />;
}

/** One click handler for hundreds of plain links, which cost a fraction of the router's own. */
export function usePlainLinks(): (event: MouseEvent) => void {
  const router = useRouter();
  return (event) => {
    const href = (event.target as Element).closest("a")?.getAttribute("href");
    if (!href || event.ctrlKey || event.metaKey || event.shiftKey || event.altKey) return;
    event.preventDefault();
    router.push(href);
  };
}
