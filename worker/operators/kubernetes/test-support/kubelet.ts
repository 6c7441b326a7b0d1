// Stands in for the scheduler and for a node's kubelet: binds and runs pods, reports on them, and serves logs and exec.
import { once } from "node:events";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import type { IncomingMessage, ServerResponse } from "node:http";
import { createServer, type Server } from "node:https";
import type { AddressInfo } from "node:net";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { type WebSocket, WebSocketServer } from "ws";
import type { TestCluster } from "./cluster.ts";
import { LocalPod } from "./local-pod.ts";

const NODE = "stand-in";
const PODS = "/api/v1/namespaces/default/pods";
const UNSCHEDULABLE = {
  type: "PodScheduled",
  status: "False",
  reason: "Unschedulable",
  message: "0/1 nodes are available: 1 node(s) didn't match Pod's node affinity/selector.",
};

export class Kubelet {
  /** All that it has run. */
  readonly pods: LocalPod[] = [];
  /** The working directory of every container. */
  workingFolder: string;
  /** Pods whose logs and exec can't be reached. */
  readonly cutOff = new Set<LocalPod>();
  readonly #cluster: TestCluster;
  readonly #reported = new Map<string, string>();
  readonly #streams = new Map<() => void, LocalPod>();
  #server!: Server;
  #tending: Promise<void> | undefined;
  #isStopped = false;

  constructor(cluster: TestCluster) {
    this.#cluster = cluster;
    this.workingFolder = cluster.folder;
  }

  withLabel(name: string, value: string) {
    return this.pods.filter(({ manifest }) => manifest.metadata.labels?.[name] === value);
  }

  /** Breaks a pod's log and exec connections, and says whether there were any. */
  cutStreams(pod: LocalPod) {
    return [...this.#streams].filter(([, owner]) => owner === pod).map(([cut]) => cut()).length > 0;
  }

  async start() {
    const cluster = this.#cluster;
    mkdirSync(cluster.path("bin"));
    const main = join(import.meta.dirname, "../../../cli/main.ts");
    const command = `#!/bin/sh\nNODE_COMPILE_CACHE="${cluster.path("cache")}" exec "${process.execPath}" "${main}" "$@"\n`;
    writeFileSync(cluster.path("bin/millrace"), command, { mode: 0o755 });

    const [cert, key] = ["apiserver.crt", "apiserver.key"].map((file) => readFileSync(cluster.path(file)));
    this.#server = createServer({ cert, key }, (request, response) => this.#serveLog(request, response));
    new WebSocketServer({ server: this.#server }).on("connection", (socket, request) =>
      this.#serveExec(socket, request),
    );
    await once(this.#server.listen(0, "127.0.0.1"), "listening");
    const Port = (this.#server.address() as AddressInfo).port;
    const status = {
      addresses: [{ type: "InternalIP", address: "127.0.0.1" }],
      daemonEndpoints: { kubeletEndpoint: { Port } },
    };
    await cluster.create("nodes", { metadata: { name: NODE }, status });
    this.#tending = this.#keepTending();
  }

  async stop() {
    this.#isStopped = true;
    await this.#tending;
    for (const pod of this.pods) pod.stop(0);
    this.#server.close().closeAllConnections();
  }

  async #keepTending() {
    for (; !this.#isStopped; await sleep(150)) {
      const listed = await this.#cluster.pods();
      for (const pod of this.pods)
        if (!listed.some(({ metadata }) => metadata.uid === pod.manifest.metadata.uid)) pod.stop(0);
      // A pod may be deleted at any moment.
      await Promise.all(
        listed.map((manifest) =>
          this.#tend(manifest).catch((error) => [404, 409].includes(error.status) || Promise.reject(error)),
        ),
      );
    }
  }

  async #tend(manifest: any) {
    const { name, uid, deletionTimestamp, deletionGracePeriodSeconds } = manifest.metadata;
    const { hook } = this.#cluster;
    if (manifest.spec.nodeSelector) return this.#report(name, { conditions: [UNSCHEDULABLE] });
    if (!manifest.spec.nodeName)
      await this.#cluster.create(`namespaces/default/pods/${name}/binding`, {
        metadata: { name },
        target: { name: NODE },
      });
    let pod = this.pods.find((known) => known.manifest.metadata.uid === uid);
    if (!pod) {
      this.pods.push((pod = new LocalPod(this.#cluster, manifest, this.workingFolder)));
      await pod.start(`${this.#cluster.path("bin")}:${process.env.PATH}`);
    }
    if (deletionTimestamp) pod.stop(deletionGracePeriodSeconds);
    const { isRunning, status } = pod;
    await this.#report(name, status);
    if (deletionTimestamp && !isRunning)
      await hook.request(`${PODS}/${name}`, { method: "DELETE", query: { gracePeriodSeconds: "0" } });
  }

  async #report(name: string, status: object) {
    if (this.#reported.get(name) === JSON.stringify(status)) return;
    await this.#cluster.hook.request(`${PODS}/${name}/status`, { method: "PATCH", body: { status } });
    this.#reported.set(name, JSON.stringify(status));
  }

  #find(request: IncomingMessage) {
    const { pathname, searchParams: query } = new URL(request.url!, "https://kubelet");
    const [, , , podName, containerName] = pathname.split("/");
    const pod = this.pods.find(({ manifest }) => manifest.metadata.name === podName)!;
    const container = this.cutOff.has(pod)
      ? undefined
      : pod?.containers.find(({ spec }) => spec.name === containerName);
    return { pod, container, query };
  }

  #serveLog(request: IncomingMessage, response: ServerResponse) {
    const { pod, container, query } = this.#find(request);
    if (!container) return response.writeHead(404).end("container not found");
    const since = Date.parse(query.get("sinceTime") ?? "1970-01-01");
    const write = ({ time, text }: any) =>
      response.write(`${query.get("timestamps") ? `${time} ` : ""}${text}\n`);
    response.flushHeaders();
    container.lines.filter(({ time }) => Date.parse(time) >= since).forEach(write);
    if (query.get("follow") !== "true" || !container.state.running) return response.end();
    const cut = () => response.destroy();
    this.#streams.set(cut, pod);
    container.on("line", write).once("end", () => response.end());
    response.on("close", () => (this.#streams.delete(cut), container.off("line", write)));
  }

  #serveExec(socket: WebSocket, request: IncomingMessage) {
    const { pod, container, query } = this.#find(request);
    const send = (stream: number, data: Buffer | string) =>
      socket.send(Buffer.concat([Buffer.of(stream), Buffer.from(data)]));
    const end = (status: object) => (send(3, JSON.stringify(status)), socket.close());
    send(1, "");
    if (!container?.state.running) return end({ status: "Failure", message: "container is not running" });
    const child = container.exec(query.getAll("command"));
    const cut = () => socket.terminate();
    this.#streams.set(cut, pod);
    socket.on("message", (data: Buffer) => child.stdin.write(data.subarray(1)));
    socket.on("error", cut).on("close", () => (this.#streams.delete(cut), child.stdin.end()));
    child.stdout.on("data", (data) => send(1, data));
    child.stderr.on("data", (data) => send(2, data));
    child.on("close", (code) =>
      end(code === 0 ? { status: "Success" } : { status: "Failure", reason: "NonZeroExitCode" }),
    );
  }
}
