import { PassThrough, placeholderFor } from "@/app/placeholder.ts";

export const generateStaticParams = placeholderFor("dagId");
export default PassThrough;
