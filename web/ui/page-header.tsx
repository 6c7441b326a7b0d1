import { Breadcrumbs, Group, Stack, Text, Title } from "@mantine/core";
import { type ReactNode, useEffect } from "react";
import { TextLink } from "./link.tsx";
import { useT } from "./messages.ts";

interface Props {
  /** Also the tab's title. */
  title: string;
  /** The pages above this one. */
  crumbs?: { label: string; href: string }[];
  /** Beside the title, such as a state. */
  badge?: ReactNode;
  description?: ReactNode;
  actions?: ReactNode;
}

export function useTabTitle(title: string): void {
  useEffect(() => {
    document.title = `${title} · Millrace`;
  }, [title]);
}

export function PageHeader({ title, crumbs, badge, description, actions }: Props): ReactNode {
  const t = useT();
  useTabTitle(title);
  return (
    <Group justify="space-between" mb="md" gap="sm" mih={36}>
      <Stack gap={2} miw={0}>
        {crumbs && (
          <nav aria-label={t("breadcrumbs")}>
            <Breadcrumbs separatorMargin={6} fz="xs" styles={{ breadcrumb: { whiteSpace: "normal" } }}>
              {crumbs.map(({ label, href }) => (
                <TextLink key={href} href={href} c="dimmed">
                  {label}
                </TextLink>
              ))}
            </Breadcrumbs>
          </nav>
        )}
        <Group gap="xs">
          <Title lts="-0.01em" style={{ overflowWrap: "anywhere" }}>
            {title}
          </Title>
          {badge}
        </Group>
        {description && (
          <Text component="div" c="dimmed">
            {description}
          </Text>
        )}
      </Stack>
      {actions && <Group gap="xs">{actions}</Group>}
    </Group>
  );
}
