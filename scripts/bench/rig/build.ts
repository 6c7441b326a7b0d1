import { execFileSync } from "node:child_process";
import { build, isBuildCurrent } from "../../launcher/build.js";
import { root } from "../../launcher/layout.js";

/** Without a current build the launcher would run the sources, which start slower and take more memory. */
export async function buildPackage(): Promise<void> {
  if (isBuildCurrent()) return;
  console.error("Building Millrace");
  await build(async () => {
    const compiler = ["node_modules/.bin/tsc", "--project", "tsconfig.build.json"];
    execFileSync(process.execPath, compiler, { cwd: root, stdio: ["ignore", 2, 2] });
  });
}
