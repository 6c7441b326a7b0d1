export { NotFoundPage as default } from "@/features/shell/fallbacks.tsx";
