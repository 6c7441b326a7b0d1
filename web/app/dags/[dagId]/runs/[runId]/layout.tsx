import { PassThrough, placeholderFor } from "@/app/placeholder.ts";

export const generateStaticParams = placeholderFor("runId");
export default PassThrough;
