import { defineConfig } from "vitest/config";

export default defineConfig({
  test: {
    include: ["{db,worker,dags,scripts}/**/*.test.ts"],
    globalSetup: "db/test-support/global-setup.ts",
    testTimeout: 60_000,
    hookTimeout: 60_000,
  },
});
