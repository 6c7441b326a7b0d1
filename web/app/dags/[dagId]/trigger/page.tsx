export { TriggerPage as default } from "@/features/trigger/trigger-page.tsx";
