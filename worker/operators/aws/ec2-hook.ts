import type { EC2 } from "@aws-sdk/client-ec2";
import { type Connection, importPeer } from "../../index.ts";
import { type Access, calling } from "../cloud/service.ts";
import { type AwsAccess, DEFAULT_CONNECTION } from "./access.ts";
import { explain, settingsFor } from "./connection.ts";

export const INSTANCE_STATES = [
  "pending",
  "running",
  "stopping",
  "stopped",
  "shutting-down",
  "terminated",
] as const;
export type InstanceState = (typeof INSTANCE_STATES)[number];

export interface Instance {
  instanceId: string;
  state: InstanceState;
  /** Why it last changed state, if EC2 says. */
  reason?: string;
  privateIpAddress?: string;
  publicIpAddress?: string;
}

export interface Ec2Hook {
  describe(instanceId: string): Promise<Instance>;
  /** Neither waits. */
  start(instanceId: string): Promise<void>;
  stop(instanceId: string): Promise<void>;
}

export function ec2Hook(access: AwsAccess & Access = {}): Ec2Hook {
  async function connect(connection: Connection): Promise<EC2> {
    const { EC2 } = await importPeer("@aws-sdk/client-ec2", () => import("@aws-sdk/client-ec2"));
    const settings = await settingsFor("ec2", connection, access.regionName);
    return new EC2(settings);
  }
  const call = calling({ connect, explain }, access.awsConnId ?? DEFAULT_CONNECTION, access);

  return {
    describe: (instanceId) =>
      call(`look at the instance ${instanceId}`, async (client, abortSignal) => {
        const { Reservations } = await client.describeInstances(
          { InstanceIds: [instanceId] },
          { abortSignal },
        );
        const found = Reservations?.flatMap(({ Instances = [] }) => Instances).find(
          ({ InstanceId }) => InstanceId === instanceId,
        );
        if (!found?.State?.Name) throw new Error("there is no such instance");
        return {
          instanceId,
          state: found.State.Name,
          reason: found.StateReason?.Message || undefined,
          privateIpAddress: found.PrivateIpAddress,
          publicIpAddress: found.PublicIpAddress,
        };
      }),
    start: (instanceId) =>
      call(`start the instance ${instanceId}`, async (client, abortSignal) => {
        await client.startInstances({ InstanceIds: [instanceId] }, { abortSignal });
      }),
    stop: (instanceId) =>
      call(`stop the instance ${instanceId}`, async (client, abortSignal) => {
        await client.stopInstances({ InstanceIds: [instanceId] }, { abortSignal });
      }),
  };
}
