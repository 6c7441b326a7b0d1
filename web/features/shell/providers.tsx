"use client";
import { MantineProvider, MantineThemeProvider } from "@mantine/core";
import { useMounted } from "@mantine/hooks";
import { Notifications } from "@mantine/notifications";
import { MutationCache, QueryClient, QueryClientProvider } from "@tanstack/react-query";
import { usePathname } from "next/navigation";
import { NuqsAdapter } from "nuqs/adapters/next/app";
import { type ReactNode, useMemo } from "react";
import { showError } from "@/ui/feedback.tsx";
import { PreferencesProvider } from "@/ui/preferences.tsx";
import { cssVariables, theme } from "@/ui/theme.ts";
import { useT } from "./messages.ts";
import { Shell } from "./shell.tsx";

// The server may be on this machine, so whether the browser is online says nothing. The next refresh is the retry.
const queryClient: QueryClient = new QueryClient({
  defaultOptions: {
    queries: { networkMode: "always", retry: false, gcTime: 60_000 },
    mutations: { networkMode: "always" },
  },
  mutationCache: new MutationCache({
    onError: (error) => showError(error),
    onSettled: () => queryClient.invalidateQueries(),
  }),
});

/** Pages render only in the browser: all that they show depends on the address, the user and their choices. */
export function Providers({ children }: { children: ReactNode }): ReactNode {
  const isMounted = useMounted();
  const isLogin = /^\/login\/?$/.test(usePathname());
  if (!isMounted) return null;
  return (
    <MantineProvider theme={theme} cssVariablesResolver={cssVariables} defaultColorScheme="auto">
      <PreferencesProvider>
        <TranslatedDefaults>
          <QueryClientProvider client={queryClient}>
            <NuqsAdapter>{isLogin ? children : <Shell>{children}</Shell>}</NuqsAdapter>
            <Notifications />
          </QueryClientProvider>
        </TranslatedDefaults>
      </PreferencesProvider>
    </MantineProvider>
  );
}

/** Names the close buttons of dialogs, drawers and notices. */
function TranslatedDefaults({ children }: { children: ReactNode }): ReactNode {
  const label = useT()("dismiss");
  const labels = useMemo(
    () => ({ components: { CloseButton: { defaultProps: { "aria-label": label } } } }),
    [label],
  );
  return <MantineThemeProvider theme={labels}>{children}</MantineThemeProvider>;
}
