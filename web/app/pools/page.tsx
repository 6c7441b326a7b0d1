export { PoolsPage as default } from "@/features/pools/pools-page.tsx";
