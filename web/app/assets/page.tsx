export { AssetsPage as default } from "@/features/assets/assets-page.tsx";
