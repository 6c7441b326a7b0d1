export { DagListPage as default } from "@/features/dag-list/dag-list-page.tsx";
