// A pod whose containers are local processes. An image is only a name, and `millrace` is this checkout's.
import { type ChildProcessWithoutNullStreams, spawn } from "node:child_process";
import { EventEmitter, once } from "node:events";
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { setTimeout as sleep } from "node:timers/promises";
import type { TestCluster } from "./cluster.ts";

export class LocalContainer extends EventEmitter {
  readonly lines: { time: string; text: string }[] = [];
  state: any;
  ready = false;
  env: Record<string, string> = {};
  readonly children: ChildProcessWithoutNullStreams[] = [];
  readonly spec: any;
  readonly #pod: LocalPod;

  constructor(pod: LocalPod, spec: any) {
    super();
    this.#pod = pod;
    this.spec = spec;
    this.state = { waiting: { reason: "ContainerCreating" } };
  }

  /** There are no mounts here, so a mount's path is replaced in the command. Nothing listens beyond loopback. */
  exec(command: string[]) {
    const mounts = (this.spec.volumeMounts ?? []).filter(({ mountPath }: any) => mountPath !== "/tmp");
    const [program, ...args] = command.map((word) =>
      mounts.reduce(
        (text: string, { name, mountPath }: any) => text.replaceAll(mountPath, join(this.#pod.folder, name)),
        word.replace("0.0.0.0", "127.0.0.1"),
      ),
    );
    const child = spawn(program, args, { env: this.env, cwd: this.#pod.workingFolder, detached: true });
    // A command may come after the test has removed its folders.
    for (const emitter of [child, child.stdin]) emitter.on("error", () => undefined);
    this.children.push(child);
    return child;
  }

  async run(env: Record<string, string>) {
    const { image, command = [], args = [] } = this.spec;
    if (image.startsWith("missing")) {
      this.state = { waiting: { reason: "ImagePullBackOff", message: `Back-off pulling image "${image}"` } };
      return;
    }
    const expand = (text: string) =>
      text.replace(/\$\$|\$\(([^)]*)\)/g, (all, name) => (all === "$$" ? "$" : (this.env[name] ?? all)));
    this.env = { ...env };
    for (const { name, value = "", valueFrom } of this.spec.env ?? [])
      this.env[name] = valueFrom ? await this.#pod.secret(valueFrom.secretKeyRef) : expand(value);
    const child = this.exec([...command, ...args].map(expand));
    this.state = { running: {} };
    for (const input of [child.stdout, child.stderr]) {
      createInterface({ input }).on("line", (text) => {
        this.lines.push({ time: new Date().toISOString().replace("Z", "000000Z"), text });
        this.emit("line", this.lines.at(-1));
      });
    }
    child.on("exit", () => this.signal("SIGKILL", this.children));
    void this.#probe();
    this.state = await once(child, "close").then(
      ([code, signal]) => this.#terminated(code ?? (signal === "SIGKILL" ? 137 : 143)),
      (error) => ({ terminated: { exitCode: 128, reason: "StartError", message: error.message } }),
    );
    this.emit("end");
  }

  /** Whether one of its probes passes now. */
  async passes({ exec, httpGet }: any) {
    if (exec)
      return once(this.exec(exec.command), "exit").then(
        ([code]) => code === 0,
        () => false,
      );
    const port = this.spec.ports.find(({ name }: any) => name === httpGet.port).containerPort;
    return fetch(`http://127.0.0.1:${port}${httpGet.path}`).then(
      ({ ok }) => ok,
      () => false,
    );
  }

  signal(signal: NodeJS.Signals, children = this.children.slice(0, 1)) {
    for (const child of children)
      if (child.exitCode === null && child.signalCode === null) child.kill(signal);
  }

  #terminated(exitCode: number) {
    const quotesLog = exitCode !== 0 && this.spec.terminationMessagePolicy === "FallbackToLogsOnError";
    const message = quotesLog
      ? this.lines
          .slice(-80)
          .map(({ text }) => text)
          .join("\n")
      : undefined;
    return { terminated: { exitCode, reason: exitCode ? "Error" : "Completed", message } };
  }

  async #probe() {
    const probe = this.spec.startupProbe ?? this.spec.readinessProbe;
    while (probe && this.state.running) {
      await sleep(1500);
      if (this.state.running && (await this.passes(probe))) break;
    }
    this.ready = true;
  }
}

export class LocalPod {
  readonly manifest: any;
  readonly folder: string;
  readonly workingFolder: string;
  readonly containers: LocalContainer[];
  /** Set for an eviction. */
  failure: object | undefined;
  isStopping = false;
  readonly #cluster: TestCluster;

  constructor(cluster: TestCluster, manifest: any, workingFolder: string) {
    this.#cluster = cluster;
    this.manifest = manifest;
    this.folder = cluster.path(manifest.metadata.uid.slice(0, 8));
    this.workingFolder = workingFolder;
    this.containers = manifest.spec.containers.map((spec: any) => new LocalContainer(this, spec));
  }

  get isRunning() {
    return this.containers.some(({ state }) => state.running);
  }

  get status() {
    const states = this.containers.map(({ state }) => state);
    const hasFailed = states.some(({ terminated }) => terminated?.exitCode);
    const phase = this.isRunning
      ? "Running"
      : states.some(({ waiting }) => waiting)
        ? "Pending"
        : hasFailed
          ? "Failed"
          : "Succeeded";
    const isReady = this.containers.every(({ ready, state }) => ready && state.running);
    return {
      phase,
      ...(!this.isRunning && this.failure && { phase: "Failed", ...this.failure }),
      conditions: [{ type: "Ready", status: isReady ? "True" : "False" }],
      containerStatuses: this.containers.map(({ spec: { name, image }, state }) => ({
        name,
        image,
        imageID: "",
        state,
        ready: isReady,
        restartCount: 0,
      })),
    };
  }

  async secret({ name, key }: any) {
    return Buffer.from((await this.#read(`secrets/${name}`)).data[key], "base64").toString();
  }

  async start(path: string) {
    const { volumes = [], serviceAccountName } = this.manifest.spec;
    mkdirSync(this.folder);
    let kubeconfig = join(this.folder, "no-such-kubeconfig");
    for (const { name, configMap } of volumes) {
      mkdirSync(join(this.folder, name));
      const files = configMap ? (await this.#read(`configmaps/${configMap.name}`)).data : {};
      for (const [file, text] of Object.entries<string>(files))
        writeFileSync(join(this.folder, name, file), text);
      if (!name.startsWith("kube-api-access")) continue;
      // In place of the mounted token, whose path is fixed.
      const grant = await this.#cluster.create(
        `namespaces/default/serviceaccounts/${serviceAccountName}/token`,
        {},
      );
      kubeconfig = this.#cluster.configFor(grant.status.token);
    }
    const env = { PATH: path, TMPDIR: this.folder, HOME: this.folder, KUBECONFIG: kubeconfig };
    for (const container of this.containers) void container.run({ ...env, MILLRACE_HOME: this.folder });
  }

  stop(graceSeconds: number) {
    if (this.isStopping && graceSeconds > 0) return;
    this.isStopping = true;
    const signal = (name: NodeJS.Signals) => this.containers.forEach((container) => container.signal(name));
    signal(graceSeconds > 0 ? "SIGTERM" : "SIGKILL");
    setTimeout(signal, graceSeconds * 1000, "SIGKILL").unref();
  }

  #read(path: string) {
    return this.#cluster.hook.request<any>(`/api/v1/namespaces/default/${path}`);
  }
}
