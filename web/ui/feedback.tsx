import { Button, Skeleton, Stack, Text } from "@mantine/core";
import { notifications } from "@mantine/notifications";
import { Inbox, type LucideIcon, TriangleAlert } from "lucide-react";
import type { ReactNode } from "react";
import type { Query } from "@/data/query.ts";
import { ApiError } from "@/data/request.ts";
import { useT } from "./messages.ts";

interface EmptyProps {
  icon?: LucideIcon;
  title: ReactNode;
  /** What to do about it. */
  children?: ReactNode;
  action?: ReactNode;
}

export function EmptyState({ icon: Icon = Inbox, title, children, action }: EmptyProps): ReactNode {
  return (
    <Stack align="center" ta="center" gap={6} px="md" py={48}>
      <Icon size={24} strokeWidth={1.5} color="var(--mantine-color-dimmed)" />
      <Text fw={600} size="md">
        {title}
      </Text>
      {children && (
        <Text component="div" c="dimmed" maw={480} style={{ overflowWrap: "anywhere" }}>
          {children}
        </Text>
      )}
      {action && <Stack mt="xs">{action}</Stack>}
    </Stack>
  );
}

function LoadingState({ rows = 4 }: { rows?: number }): ReactNode {
  const t = useT();
  return (
    <Stack role="status" aria-busy aria-label={t("loading")} gap="sm" p="md">
      {Array.from({ length: rows }, (_, row) => (
        <Skeleton key={row} h={18} w={`${100 - (row % 3) * 14}%`} />
      ))}
    </Stack>
  );
}

function ErrorTitle({ error }: { error: Error }): ReactNode {
  return useT()("errorTitle", { code: (error instanceof ApiError && error.code) || "other" });
}

function ErrorDetail({ error }: { error: Error }): ReactNode {
  return (
    <>
      <div>{error.message}</div>
      {error instanceof ApiError && error.hint && <div>{error.hint}</div>}
    </>
  );
}

export function ErrorState({ error, onRetry }: { error: Error; onRetry?: () => void }): ReactNode {
  const t = useT();
  const retry = onRetry && (
    <Button variant="default" onClick={onRetry}>
      {t("retry")}
    </Button>
  );
  return (
    <div role="alert">
      <EmptyState icon={TriangleAlert} title={<ErrorTitle error={error} />} action={retry}>
        <ErrorDetail error={error} />
      </EmptyState>
    </div>
  );
}

/** Shows a query's loading and error states. While the server is lost, what was last known stays, under a banner. */
export function Loaded<Result>({
  query,
  children,
}: {
  query: Query<Result>;
  children: (data: Result) => ReactNode;
}): ReactNode {
  const { data, error, refetch } = query;
  const isOutage = error instanceof ApiError && error.code === "UNAVAILABLE";
  if (error && !(isOutage && data !== undefined)) return <ErrorState error={error} onRetry={refetch} />;
  return data === undefined ? <LoadingState /> : children(data);
}

function Notice({ children }: { children: ReactNode }): ReactNode {
  return (
    <Text component="div" style={{ overflowWrap: "anywhere" }}>
      {children}
    </Text>
  );
}

export function showError(error: Error): void {
  const message = (
    <Notice>
      <ErrorDetail error={error} />
    </Notice>
  );
  notifications.show({ color: "red", title: <ErrorTitle error={error} />, message, autoClose: 15_000 });
}

export function showSuccess(message: string): void {
  notifications.show({ message: <Notice>{message}</Notice>, role: "status" });
}
