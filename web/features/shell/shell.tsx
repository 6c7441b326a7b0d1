import { AppShell, Burger, Group, Kbd, UnstyledButton } from "@mantine/core";
import { useDisclosure, useOs } from "@mantine/hooks";
import { spotlight } from "@mantine/spotlight";
import { CloudOff, Search } from "lucide-react";
import { usePathname } from "next/navigation";
import type { ReactNode } from "react";
import { useIsServerLost } from "@/data/connection.ts";
import { ApiError } from "@/data/request.ts";
import { SessionContext, useSessionQuery } from "@/data/session.ts";
import { ErrorState } from "@/ui/feedback.tsx";
import { Link } from "@/ui/link.tsx";
import { paths, useRouteIds } from "@/ui/paths.ts";
import { Wordmark } from "@/ui/wordmark.tsx";
import { ApprovalCount } from "../approvals/count.tsx";
import { useT } from "./messages.ts";
import { type Page, usePages } from "./pages.ts";
import { Palette } from "./palette.tsx";
import classes from "./shell.module.css";
import { LanguageSwitch, ThemeSwitch, ZoneSwitch } from "./switches.tsx";
import { UserMenu } from "./user-menu.tsx";

export function Shell({ children }: { children: ReactNode }): ReactNode {
  const { data: session, error, refetch } = useSessionQuery();
  if (session)
    return (
      <SessionContext value={session}>
        <Frame>{children}</Frame>
      </SessionContext>
    );
  const isLeaving = error instanceof ApiError && error.code === "UNAUTHENTICATED";
  return (
    error &&
    !isLeaving && (
      <main>
        <ErrorState error={error} onRetry={refetch} />
      </main>
    )
  );
}

function Frame({ children }: { children: ReactNode }): ReactNode {
  const t = useT();
  const [isOpen, menu] = useDisclosure();
  const isLost = useIsServerLost();
  const shortcut = useOs() === "macos" ? "⌘ K" : "Ctrl K";
  // To Next, every DAG's page is the same one. The key keeps one's state from showing on the next.
  const pageKey = JSON.stringify(useRouteIds());
  return (
    <AppShell
      header={{ height: 48 }}
      navbar={{ width: 200, breakpoint: "sm", collapsed: { mobile: !isOpen } }}
      padding={{ base: "sm", sm: "lg" }}
      className={classes.shell}
    >
      <a href="#content" className={classes.skip}>
        {t("skip")}
      </a>
      <AppShell.Header className={classes.header}>
        <Burger
          size="sm"
          hiddenFrom="sm"
          opened={isOpen}
          onClick={menu.toggle}
          aria-label={t("menu")}
          aria-expanded={isOpen}
        />
        <Link href={paths.home} className={classes.brand}>
          <Wordmark />
        </Link>
        <UnstyledButton className={classes.search} title={t("searchHint")} onClick={spotlight.open}>
          <Search size={15} />
          <span>{t("searchHint")}</span>
          <Kbd size="xs">{shortcut}</Kbd>
        </UnstyledButton>
        <Group gap={4} wrap="nowrap">
          <Group gap={4} wrap="nowrap" visibleFrom="sm">
            <ZoneSwitch />
            <LanguageSwitch />
            <ThemeSwitch />
          </Group>
          <UserMenu />
        </Group>
      </AppShell.Header>
      <AppShell.Navbar className={classes.navbar} data-open={isOpen || undefined} aria-label={t("menu")}>
        <Navigation onChoose={menu.close} />
        <Group gap={4} mt="md" hiddenFrom="sm">
          <ZoneSwitch />
          <LanguageSwitch />
          <ThemeSwitch />
        </Group>
      </AppShell.Navbar>
      <AppShell.Main id="content">
        {isLost && (
          <div role="alert" className={classes.lost}>
            <CloudOff size={16} />
            {t("lost")}
          </div>
        )}
        <div key={pageKey}>{children}</div>
      </AppShell.Main>
      <Palette />
    </AppShell>
  );
}

function Navigation({ onChoose }: { onChoose: () => void }): ReactNode {
  const t = useT();
  const pages = usePages();
  const here = `/${usePathname().split("/")[1]}`;
  const admin = pages.filter(({ section }) => section === "admin");
  const link = ({ label, href, icon: Icon }: Page): ReactNode => (
    <Link
      key={href}
      href={href}
      className={classes.link}
      aria-current={href === here ? "page" : undefined}
      onClick={onChoose}
    >
      <Icon size={16} strokeWidth={1.75} />
      {label}
      {href === paths.approvals && <ApprovalCount />}
    </Link>
  );
  return (
    <>
      {pages.filter(({ section }) => section === "work").map(link)}
      {admin.length > 0 && <div className={classes.section}>{t("admin")}</div>}
      {admin.map(link)}
    </>
  );
}
