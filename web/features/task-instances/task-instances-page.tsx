"use client";
import type { ReactNode } from "react";
import { PageHeader } from "@/ui/page-header.tsx";
import { InstanceList } from "./instance-list.tsx";
import { useT } from "./messages.ts";

export function TaskInstancesPage(): ReactNode {
  const t = useT();
  return (
    <>
      <PageHeader title={t("title")} />
      <InstanceList label={t("title")} />
    </>
  );
}
