// The tests that need a server installed. The first run fetches it, hence the patience.
import { configDefaults, defineConfig } from "vitest/config";
import base from "./vitest.config.ts";

export default defineConfig({
  ...base,
  test: {
    ...base.test,
    include: ["{worker,web,dags,scripts}/**/*.integration.test.ts"],
    exclude: configDefaults.exclude,
    globalSetup: ["db/test-support/global-setup.ts", "worker/test-support/programs.ts"],
    maxWorkers: 2,
    testTimeout: 180_000,
    hookTimeout: 900_000,
  },
});
