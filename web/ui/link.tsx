import { Anchor, type AnchorProps } from "@mantine/core";
// eslint-disable-next-line no-restricted-imports -- This is the one wrapper.
import NextLink from "next/link";
import type { ComponentProps, ReactNode } from "react";

/** An unstyled link within the console, for `component={Link}`. */
export function Link(props: Omit<ComponentProps<typeof NextLink>, "prefetch">): ReactNode {
  return <NextLink {...props} prefetch={false} />;
}

export function TextLink(props: AnchorProps & { href: string; children: ReactNode }): ReactNode {
  return <Anchor component={Link} style={{ overflowWrap: "anywhere" }} {...props} />;
}
