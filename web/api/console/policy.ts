import { createHash } from "node:crypto";

/** Lets a page run only our own scripts, and reach only this server. The component library writes style elements. */
export function contentSecurityPolicy(html: string): string {
  const inlineScripts = [...html.matchAll(/<script\b[^>]*>(.*?)<\/script>/gs)]
    .flatMap(([, code]) => code || [])
    .map((code) => `'sha256-${createHash("sha256").update(code).digest("base64")}'`);
  return [
    "default-src 'self'",
    ["script-src 'self'", ...inlineScripts].join(" "),
    "style-src 'self' 'unsafe-inline'",
    "img-src 'self' data:",
    "object-src 'none'",
    "base-uri 'none'",
    "form-action 'self'",
    "frame-ancestors 'none'",
  ].join("; ");
}
