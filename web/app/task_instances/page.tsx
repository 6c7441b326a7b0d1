export { TaskInstancesPage as default } from "@/features/task-instances/task-instances-page.tsx";
