import { PassThrough, placeholderFor } from "@/app/placeholder.ts";

export const generateStaticParams = placeholderFor("mapIndex");
export default PassThrough;
