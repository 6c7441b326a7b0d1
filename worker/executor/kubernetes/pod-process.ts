import { PassThrough } from "node:stream";
import { finished } from "node:stream/promises";
import { setTimeout as sleep } from "node:timers/promises";
import type { KubernetesError, KubernetesHook, PodName } from "../../operators/kubernetes/hook.ts";
import { MAIN_CONTAINER, type Pod, type PodDraft } from "../../operators/kubernetes/manifest.ts";
import { hasEnded, howItEnded, PodStartError, waitForStart } from "../../operators/kubernetes/status.ts";
import type { Lease } from "../../processes/lease.ts";
import type { ToRunner } from "../../runner/protocol.ts";
import type { RunnerChild, RunnerChildEvents } from "../runner.ts";
import { type FromPod, Link, type ToPod } from "./link.ts";
import { BRIDGE_COMMAND } from "./pod-draft.ts";

const RECONNECT_DELAY_MS = 500;
const STATUS_TIMEOUT_MS = 5000;
const SHORTEST_SILENCE_MS = 10_000;
const MESSAGE_BYTES = 65_536;
/** How long a pod that was told to stop gets to say that it has. After that it is deleted. */
const KILL_PATIENCE_MS = 3000;

export interface PodProcessOptions extends RunnerChildEvents {
  hook: KubernetesHook;
  at: PodName;
  lease: Pick<Lease, "msLeft">;
  leaseSeconds: number;
  startTimeoutMs: number;
  /** The manifest, and the frames that start its runner. */
  prepare(signal: AbortSignal): Promise<{ draft: PodDraft; frames: ToPod[] }>;
  /** Comes just before `onEnd`, when the pod is why it ended. It is lost if the cluster or the network did that. */
  onFault(reason: string, isLost: boolean): void;
  deletePod(): void;
}

class PodLostError extends Error {}

/** Evicted, preempted, deleted or gone with its node, as opposed to having passed a limit of its own or crashed. */
function wasTakenAway(pod: Pod | undefined): boolean {
  if (!pod || pod.metadata.deletionTimestamp) return true;
  const { reason, conditions = [] } = pod.status ?? {};
  if (reason) return reason !== "DeadlineExceeded";
  return conditions.some(({ type, status }) => type === "DisruptionTarget" && status === "True");
}

/** A runner process in a pod of its own, which behaves as a child of this process would. */
export class PodProcess implements RunnerChild {
  nodeName: string | undefined;
  readonly #options: PodProcessOptions;
  readonly #link = new Link<ToPod, FromPod>({ onFrame: (frame) => this.#receive(frame) });
  /** Aborts when there is nothing more to wait for. */
  readonly #over = new AbortController();
  #end: (FromPod & { type: "end" }) | undefined;
  #hasAnswered = false;
  /** Until when the pod may go on without another word from here. */
  #grantedUntil = 0;
  #killTimer: NodeJS.Timeout | undefined;

  constructor(options: PodProcessOptions) {
    this.#options = options;
    void this.#live()
      .catch((error: Error) => {
        if (error.name !== "AbortError") options.onFault(error.message, error instanceof PodLostError);
      })
      .then(() => {
        this.#over.abort();
        clearTimeout(this.#killTimer);
        options.deletePod();
        options.onEnd(this.#end?.how ?? "was stopped");
      });
  }

  send(message: unknown): void {
    this.#link.send({ type: "message", message: message as ToRunner });
  }

  /** The end is reported only once the task's processes are known to be dead, so its slots are held until then. */
  kill(): void {
    if (this.#over.signal.aborted || this.#killTimer) return;
    // Without an answer it has not been given the task.
    if (!this.#hasAnswered) return this.#over.abort();
    this.#link.send({ type: "kill" });
    this.#killTimer = setTimeout(() => this.#options.deletePod(), KILL_PATIENCE_MS);
  }

  #receive(frame: FromPod): void {
    if (this.#over.signal.aborted) return;
    this.#hasAnswered = true;
    if (frame.type === "message") return this.#options.onMessage(frame.message);
    if (frame.type === "output") return this.#options.onOutput(Buffer.from(frame.bytes, "base64"));
    this.#end = frame;
    // A turn later the frame has been confirmed, which lets the pod exit.
    setImmediate(() => this.#over.abort());
  }

  async #live(): Promise<void> {
    const { hook, at, startTimeoutMs } = this.#options;
    const { signal } = this.#over;
    const { draft, frames } = await this.#options.prepare(signal);
    signal.throwIfAborted();
    await hook.createPod(draft, at, signal);
    const started = await waitForStart(hook, {
      ...at,
      container: MAIN_CONTAINER,
      timeoutMs: startTimeoutMs,
      signal,
    }).catch(async (error: Error) => {
      const pod = error instanceof PodStartError ? await this.#look() : "unknown";
      throw pod !== "unknown" && wasTakenAway(pod) ? new PodLostError(error.message) : error;
    });
    this.nodeName = started.spec.nodeName;
    for (const frame of frames.splice(0)) this.#link.send(frame);

    const answerBy = performance.now() + startTimeoutMs;
    for (;;) {
      const problem = await this.#converse();
      if (this.#end) return this.#explainEnd(this.#end);
      signal.throwIfAborted();
      const pod = await this.#look();
      if (pod !== "unknown" && (!pod || hasEnded(pod, MAIN_CONTAINER))) throw this.#endOf(pod);
      // The pod counts its grant from when it arrived, and then needs a moment to kill the task.
      if (performance.now() > (this.#hasAnswered ? this.#grantedUntil + KILL_PATIENCE_MS : answerBy))
        throw new (this.#hasAnswered ? PodLostError : Error)(
          `The worker could not stay in touch with the task's pod ${at.name}: ${problem}`,
        );
      await sleep(RECONNECT_DELAY_MS, undefined, { signal });
    }
  }

  #look(): Promise<Pod | undefined | "unknown"> {
    const { hook, at } = this.#options;
    return hook.readPod(at, AbortSignal.timeout(STATUS_TIMEOUT_MS)).catch(() => "unknown" as const);
  }

  #endOf(pod: Pod | undefined): Error {
    // A pod whose grant is over exits by itself.
    const wasCutOff = this.#hasAnswered && performance.now() > this.#grantedUntil;
    return new (wasCutOff || wasTakenAway(pod) ? PodLostError : Error)(
      `The task's pod ${this.#options.at.name} ${howItEnded(pod, MAIN_CONTAINER, !this.#hasAnswered)}`,
    );
  }

  async #explainEnd({ cause }: FromPod & { type: "end" }): Promise<void> {
    if (cause === undefined) return;
    const subject = `The task's pod ${this.#options.at.name}`;
    if (cause === "lease")
      throw new PodLostError(`${subject} did not hear from its worker within the lease, and stopped`);
    const pod = await this.#look();
    const isExplained =
      pod !== "unknown" && (!pod || pod.metadata.deletionTimestamp || hasEnded(pod, MAIN_CONTAINER));
    throw isExplained ? this.#endOf(pod) : new PodLostError(`${subject} was told to stop, as in an eviction`);
  }

  /** Carries the link over one connection, and returns why that ended. */
  async #converse(): Promise<string> {
    const { hook, at, lease, leaseSeconds } = this.#options;
    const input = new PassThrough().on("error", () => undefined);
    let heardAt: number | undefined;
    let complaint = "";

    // Only a connection that has answered grants time, so that the last grant bounds the life of a pod that is cut off.
    const beat = (): void => {
      if (heardAt !== undefined) this.#grantedUntil = performance.now() + lease.msLeft;
      this.#link.beat(heardAt && lease.msLeft);
    };
    const onData = (stream: number, data: Buffer): void => {
      if (stream !== 1) return void (complaint = (complaint + data.toString()).slice(0, 1000));
      if (data.length === 0) return;
      const isFirst = heardAt === undefined;
      heardAt = performance.now();
      if (isFirst) beat();
      input.write(data);
    };
    const socket = await hook
      .exec(at, { container: MAIN_CONTAINER, command: BRIDGE_COMMAND, onData, signal: this.#over.signal })
      .catch((error: KubernetesError) => error);
    if (socket instanceof Error) {
      if (socket.status === 403 && !this.#hasAnswered) throw socket;
      return socket.message;
    }

    this.#link.attach(input, (line) => {
      const bytes = Buffer.from(line);
      for (let from = 0; from < bytes.length; from += MESSAGE_BYTES)
        socket.send(Buffer.concat([Buffer.of(0), bytes.subarray(from, from + MESSAGE_BYTES)]));
    });
    const openedAt = performance.now();
    const silenceMs = Math.max(SHORTEST_SILENCE_MS, leaseSeconds * 250);
    const beats = setInterval(
      () => (performance.now() - (heardAt ?? openedAt) > silenceMs ? socket.terminate() : beat()),
      Math.max(50, leaseSeconds * 20),
    );
    beat();
    await new Promise((resolve) => socket.once("close", resolve));
    clearInterval(beats);
    // What came just before the close is still in the stream.
    await finished(input.end()).catch(() => undefined);
    return complaint.trim() || "the connection broke";
  }
}
