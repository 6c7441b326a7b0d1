export { WorkersPage as default } from "@/features/workers/workers-page.tsx";
