import { join } from "node:path";
import { configDefaults, defineConfig } from "vitest/config";

export default defineConfig({
  resolve: {
    alias: [
      { find: /^@\//, replacement: join(import.meta.dirname, "web/") },
      { find: /^millrace$/, replacement: join(import.meta.dirname, "worker/index.ts") },
      { find: /^millrace\/testing$/, replacement: join(import.meta.dirname, "worker/testing/index.ts") },
      { find: /^millrace\/(\w+)$/, replacement: join(import.meta.dirname, "worker/operators/$1/index.ts") },
    ],
  },
  test: {
    include: ["{db,worker,web,dags,scripts}/**/*.test.ts"],
    exclude: [...configDefaults.exclude, "**/*.{browser,integration}.test.ts"],
    globalSetup: "db/test-support/global-setup.ts",
    // Runners start by the hundred, and each would strip the same sources' types again.
    env: { NODE_COMPILE_CACHE: join(import.meta.dirname, "node_modules/.cache/node") },
    // Tests mostly wait on other processes.
    maxWorkers: 3,
    testTimeout: 90_000,
    hookTimeout: 60_000,
  },
});
