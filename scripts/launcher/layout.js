import { existsSync, readdirSync } from "node:fs";
import path from "node:path";
import { fileURLToPath } from "node:url";

export const root = fileURLToPath(new URL("../..", import.meta.url));

/** A clone of the repository, as opposed to an installed package, which has no sources. */
export const isCheckout = existsSync(path.join(root, "tsconfig.build.json"));

const NOT_SHIPPED = /^\.|\.test\.ts$|^(test-support|fixtures|node_modules)$/;

/**
 * The files that the build compiles or copies, relative to the root.
 * @param {string[]} folders
 * @returns {string[]}
 */
export function shippedFiles(folders = ["db", "worker", "web/api"]) {
  return folders.flatMap((folder) =>
    readdirSync(path.join(root, folder), { withFileTypes: true })
      .filter(({ name }) => !NOT_SHIPPED.test(name))
      .flatMap((entry) => {
        const file = `${folder}/${entry.name}`;
        return entry.isDirectory() ? shippedFiles([file]) : file;
      }),
  );
}
