export { ApprovalsPage as default } from "@/features/approvals/approvals-page.tsx";
