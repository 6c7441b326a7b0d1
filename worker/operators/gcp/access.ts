import type { OptionSpec } from "../../index.ts";

export interface GcpAccess {
  /** Default: google_cloud_default. */
  gcpConnId?: string;
  /** The service account to act as, or a chain of them that ends in it. Default: the connection's. */
  impersonationChain?: string | readonly string[];
}

export const DEFAULT_CONNECTION = "google_cloud_default";

export const GCP_OPTIONS = {
  gcpConnId: { kind: "text", knownAs: ["connId", "googleCloudConnId"] },
  impersonationChain: { kind: "texts", knownAs: ["googleImpersonationChain"] },
} satisfies Record<keyof GcpAccess, OptionSpec>;
