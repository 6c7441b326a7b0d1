import { readdir } from "node:fs/promises";
import path from "node:path";

/** The segment that stands for any id in the exported pages' names. */
const placeholder = "_";
const notFoundPage = "404.html";

export interface Found {
  /** Relative to the site's folder. */
  file: string;
  status: 200 | 404;
}

export type Site = (pathname: string, wantsPayload: boolean) => Found;

/** Lists a build once. A request only ever chooses from that list, so no part of it becomes a file's path. */
export async function openSite(folder: string): Promise<Site> {
  const entries = await readdir(folder, { recursive: true, withFileTypes: true });
  const files = new Set(
    entries
      .filter((entry) => entry.isFile())
      .map((entry) => path.relative(folder, path.join(entry.parentPath, entry.name))),
  );
  const idsIn = (page: string[]): number => page.filter((segment) => segment === placeholder).length;
  const pages = [...files]
    .filter((file) => file.endsWith(".html") && file !== notFoundPage)
    .map((file) => file.slice(0, -".html".length).split("/"))
    .sort((a, b) => idsIn(a) - idsIn(b));

  function pageAt(route: string): string | undefined {
    const segments = (route.replace(/\/$/, "") || "index").split("/");
    const fits = (part: string, n: number): boolean =>
      part === placeholder ? segments[n] !== "" : part === segments[n];
    return pages.find((page) => page.length === segments.length && page.every(fits))?.join("/");
  }

  // Next's router asks for a page's payload at its path plus ".txt". An id may end so too, hence `wantsPayload`.
  return (pathname, wantsPayload) => {
    const route = pathname.slice(1);
    const page = pageAt(wantsPayload ? route.replace(/\.txt$/, "") : route);
    const file = page ? `${page}.${wantsPayload ? "txt" : "html"}` : route;
    return files.has(file) ? { file, status: 200 } : { file: notFoundPage, status: 404 };
  };
}
