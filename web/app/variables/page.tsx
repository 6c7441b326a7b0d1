export { VariablesPage as default } from "@/features/variables/variables-page.tsx";
