"use client";
import { Button } from "@mantine/core";
import { MapPinOff } from "lucide-react";
import type { ReactNode } from "react";
import { EmptyState, ErrorState } from "@/ui/feedback.tsx";
import { Link } from "@/ui/link.tsx";
import { useTabTitle } from "@/ui/page-header.tsx";
import { paths } from "@/ui/paths.ts";
import { useT } from "./messages.ts";

export function NotFoundPage(): ReactNode {
  const t = useT();
  useTabTitle(t("notFound"));
  const home = (
    <Button component={Link} href={paths.home} variant="default">
      {t("goHome")}
    </Button>
  );
  return <EmptyState icon={MapPinOff} title={t("notFound")} action={home} />;
}

/** A reload also mends the usual cause: an upgrade has replaced the scripts that this tab asks for. */
export function CrashPage({ error }: { error: Error }): ReactNode {
  return <ErrorState error={error} onRetry={() => location.reload()} />;
}
