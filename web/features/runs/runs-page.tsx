"use client";
import type { ReactNode } from "react";
import { PageHeader } from "@/ui/page-header.tsx";
import { useT } from "./messages.ts";
import { RunList } from "./run-list.tsx";

export function RunsPage(): ReactNode {
  const t = useT();
  return (
    <>
      <PageHeader title={t("title")} />
      <RunList />
    </>
  );
}
