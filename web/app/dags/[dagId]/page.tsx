export { DagPage as default } from "@/features/dag/dag-page.tsx";
