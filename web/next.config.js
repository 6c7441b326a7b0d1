import path from "node:path";

/** @type {import("next").NextConfig} */
export default {
  output: "export",
  agentRules: false,
  images: { unoptimized: true },
  turbopack: { root: path.dirname(import.meta.dirname) },
  // Checking is `npm run typecheck`; a first start shouldn't wait for it.
  typescript: { ignoreBuildErrors: true },
  experimental: {
    // It would ask the npm registry for advisories.
    agentUpgrade: false,
    optimizePackageImports: ["@mantine/core", "@mantine/hooks"],
  },
};
