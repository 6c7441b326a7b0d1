// The tests that drive the console in Chromium.
import { configDefaults, defineConfig } from "vitest/config";
import base from "./vitest.config.ts";

export default defineConfig({
  ...base,
  test: {
    ...base.test,
    include: ["web/**/*.browser.test.ts"],
    exclude: configDefaults.exclude,
    maxWorkers: 2,
    testTimeout: 180_000,
  },
});
