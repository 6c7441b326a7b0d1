"use client";
import { Button, Center, Divider, Group, Paper, Stack, Text, TextInput, Title } from "@mantine/core";
import { useSearchParams } from "next/navigation";
import { type ReactNode, useState } from "react";
import { useLoad } from "@/data/query.ts";
import { useTabTitle } from "@/ui/page-header.tsx";
import { Wordmark } from "@/ui/wordmark.tsx";
import { LanguageSwitch, ThemeSwitch } from "../shell/switches.tsx";
import { useT } from "./messages.ts";

interface Options {
  sso: { label: string; url: string } | null;
}

async function loadOptions(): Promise<Options> {
  return (await fetch("/auth/options")).json() as Promise<Options>;
}

/** `next` comes from the address, so it counts only if it stays on this site. */
function landingUrl(next: string): string {
  const url = URL.parse(next, location.origin);
  return url?.href.startsWith(`${location.origin}/`) ? url.href : "/";
}

export function LoginPage(): ReactNode {
  const t = useT();
  const address = useSearchParams();
  const next = address.get("next") ?? "/";
  const sso = useLoad(["login options"], loadOptions, { refreshMs: 30_000 }).data?.sso;
  const [problem, setProblem] = useState<string>();
  const [isBusy, setBusy] = useState(false);
  useTabTitle(t("logIn"));

  async function explain(response: Response | undefined): Promise<string> {
    if (!response || response.status >= 500) return t("unreachable");
    if (response.status === 401) return t("wrong");
    if (response.status === 429)
      return t("throttled", { minutes: Math.ceil(Number(response.headers.get("Retry-After") ?? 60) / 60) });
    return response.json().then(
      ({ detail }: { detail: string }) => detail,
      () => t("unreachable"),
    );
  }

  async function logIn(form: HTMLFormElement): Promise<void> {
    setBusy(true);
    setProblem(undefined);
    const response = await fetch("/auth/login", {
      method: "POST",
      headers: { "Content-Type": "application/json" },
      body: JSON.stringify(Object.fromEntries(new FormData(form))),
    }).catch(() => undefined);
    if (response?.ok) return location.replace(landingUrl(next));
    setProblem(await explain(response));
    setBusy(false);
  }

  return (
    <Center component="main" mih="90dvh" p="md">
      <Stack w={360} gap="lg">
        <Center>
          <Wordmark size={34} />
        </Center>
        <Paper withBorder p="xl">
          <form
            onSubmit={(event) => {
              event.preventDefault();
              void logIn(event.currentTarget);
            }}
          >
            <Stack>
              <Title fz="lg">{t("logIn")}</Title>
              {address.has("expired") && <Text c="dimmed">{t("expired")}</Text>}
              {sso && (
                <>
                  <Button
                    component="a"
                    variant="default"
                    href={`${sso.url}?next=${encodeURIComponent(next)}`}
                  >
                    {t("sso", { provider: sso.label })}
                  </Button>
                  <Divider label={t("or")} />
                </>
              )}
              <TextInput
                name="username"
                label={t("username")}
                autoComplete="username"
                autoCapitalize="none"
                required
                withAsterisk={false}
              />
              <TextInput
                name="password"
                type="password"
                label={t("password")}
                autoComplete="current-password"
                required
                withAsterisk={false}
              />
              {problem && (
                <Text role="alert" c="red">
                  {problem}
                </Text>
              )}
              <Button type="submit" loading={isBusy} mt={4}>
                {t("logIn")}
              </Button>
            </Stack>
          </form>
        </Paper>
        <Group justify="center" gap={4}>
          <LanguageSwitch />
          <ThemeSwitch />
        </Group>
      </Stack>
    </Center>
  );
}
