"use client";
export { CrashPage as default } from "@/features/shell/fallbacks.tsx";
