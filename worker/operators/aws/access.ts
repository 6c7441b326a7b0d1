import type { OptionSpec } from "../../index.ts";

export interface AwsAccess {
  /** Default: aws_default. */
  awsConnId?: string;
  /** Default: the connection's. */
  regionName?: string;
}

export const DEFAULT_CONNECTION = "aws_default";

export const AWS_OPTIONS = {
  awsConnId: { kind: "text", knownAs: ["connId", "destAwsConnId", "s3ConnId"] },
  regionName: { kind: "text", knownAs: ["region"] },
} satisfies Record<keyof AwsAccess, OptionSpec>;
