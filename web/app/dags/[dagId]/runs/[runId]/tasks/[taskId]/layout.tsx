import { PassThrough, placeholderFor } from "@/app/placeholder.ts";

export const generateStaticParams = placeholderFor("taskId");
export default PassThrough;
