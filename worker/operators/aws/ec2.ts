import {
  defer,
  defineOperator,
  defineSensor,
  fail,
  type Operator,
  type Span,
  toMilliseconds,
} from "../../index.ts";
import { AWS_OPTIONS, type AwsAccess } from "./access.ts";
import { ec2Hook, type Instance, INSTANCE_STATES, type InstanceState } from "./ec2-hook.ts";

export interface Ec2InstanceOptions extends AwsAccess {
  instanceId: string;
  /** Default: 15 seconds. */
  checkInterval?: Span;
  /** For each try. Default: 10 minutes. */
  timeout?: Span;
}

interface Progress {
  deadline: number;
  hasAsked: boolean;
  hasMoved: boolean;
}

const MOVES = {
  start: { from: "stopped", through: "pending", to: "running" },
  stop: { from: "running", through: "stopping", to: "stopped" },
} as const;

function report({ instanceId, state, reason }: Instance): string {
  return `The instance ${instanceId} is ${state}${reason ? ` (${reason})` : ""}`;
}

function refuseEnded(instance: Instance, wanted: InstanceState): void {
  const isEnded =
    instance.state === "terminated" || (instance.state === "shutting-down" && wanted !== "terminated");
  if (isEnded) fail(`${report(instance)}, and so will never be ${wanted}.`);
}

function moving(name: string, verb: keyof typeof MOVES): Operator<Ec2InstanceOptions, Instance> {
  const { from, through, to } = MOVES[verb];
  return defineOperator<Ec2InstanceOptions, Instance>({
    name,
    options: {
      ...AWS_OPTIONS,
      instanceId: { kind: "text", required: true },
      checkInterval: { kind: "duration", knownAs: ["interval", "pollInterval"] },
      timeout: { kind: "duration" },
    },
    async execute(options, { now, resume }) {
      const { instanceId, checkInterval = { seconds: 15 }, timeout = { minutes: 10 } } = options;
      const fresh = { deadline: now.toMillis() + toMilliseconds(timeout), hasAsked: false, hasMoved: false };
      const progress = (resume?.state as Progress | undefined) ?? fresh;
      const hook = ec2Hook(options);
      let instance = await hook.describe(instanceId);
      // One that is on its way in the other direction can't be asked until it has arrived.
      if (instance.state === from && !progress.hasAsked) {
        await hook[verb](instanceId);
        progress.hasAsked = true;
        instance = await hook.describe(instanceId);
      }
      console.log(`${report(instance)}.`);
      if (instance.state === to) return instance;

      refuseEnded(instance, to);
      // Just after the request, EC2 may still give the old state.
      if (instance.state === from && progress.hasMoved) throw new Error(`${report(instance)} again.`);
      const leftMs = progress.deadline - now.toMillis();
      if (leftMs <= 0)
        throw new Error(`${report(instance)}, and not ${to}, after ${toMilliseconds(timeout) / 1000} s.`);
      progress.hasMoved ||= instance.state === through;
      return defer({
        delay: { milliseconds: Math.min(leftMs, toMilliseconds(checkInterval)) },
        state: progress,
      });
    },
  });
}

/** Starts an instance and waits, in no slot, until it runs. Its XCom has the instance's addresses. */
export const ec2StartInstance = moving("ec2StartInstance", "start");

/** Stops an instance and waits, in no slot, until it has stopped. */
export const ec2StopInstance = moving("ec2StopInstance", "stop");

export const ec2InstanceStateSensor = defineSensor<
  AwsAccess & { instanceId: string; targetState: InstanceState },
  Instance | false
>({
  name: "ec2InstanceStateSensor",
  options: {
    ...AWS_OPTIONS,
    instanceId: { kind: "text", required: true },
    targetState: { kind: "text", required: true },
  },
  validate({ targetState }) {
    if (INSTANCE_STATES.includes(targetState)) return;
    throw new Error(`targetState is "${targetState}". Use ${INSTANCE_STATES.join(", ")}.`);
  },
  async check(options) {
    const instance = await ec2Hook(options).describe(options.instanceId);
    console.log(`${report(instance)}.`);
    if (instance.state === options.targetState) return instance;
    refuseEnded(instance, options.targetState);
    return false;
  },
});
