import { readFile } from "node:fs/promises";
import { createInterface } from "node:readline";
import { Writable } from "node:stream";
import { finished } from "node:stream/promises";
import type Dockerode from "dockerode";
import { connectionError, context, importPeer } from "../../index.ts";

export interface DockerHookOptions {
  /** unix://PATH, tcp://HOST:PORT or https://HOST:PORT. Default: DOCKER_HOST, or else the usual socket. */
  dockerUrl?: string;
  /** A registry's address as `host`, with `login` and `password`. */
  dockerConnId?: string;
  apiVersion?: string;
  /** Paths of PEM files. */
  tlsCaCert?: string;
  tlsClientCert?: string;
  tlsClientKey?: string;
}

export interface ContainerSummary {
  id: string;
  /** created, running, exited ... */
  state: string;
  labels: Record<string, string>;
}

export interface ContainerState {
  status: string;
  exitCode: number;
  wasOutOfMemory: boolean;
}

/** An engine, and perhaps a login to a registry. Errors name both. */
export interface DockerHook {
  hasImage(image: string): Promise<boolean>;
  pull(image: string, signal?: AbortSignal): Promise<void>;
  /** Takes the Engine API's body, and returns the container's id. */
  create(config: object, name?: string): Promise<string>;
  start(id: string): Promise<void>;
  list(label: string): Promise<ContainerSummary[]>;
  /** Undefined when it is gone. */
  state(id: string): Promise<ContainerState | undefined>;
  /** From the container's start to its end. */
  followLog(
    id: string,
    write: (chunk: Buffer, isError: boolean) => void,
    signal?: AbortSignal,
  ): Promise<void>;
  wait(id: string, signal?: AbortSignal): Promise<void>;
  /** SIGTERM, and SIGKILL after `graceSeconds`. */
  stop(id: string, graceSeconds: number): Promise<void>;
  remove(id: string): Promise<void>;
}

const GONE = 404;
const NO_CHANGE = 304;

async function addressOf(options: DockerHookOptions): Promise<Dockerode.DockerOptions> {
  const { dockerUrl, apiVersion, tlsCaCert, tlsClientCert, tlsClientKey } = options;
  const [ca, cert, key] = await Promise.all(
    [tlsCaCert, tlsClientCert, tlsClientKey].map(async (file) => (file ? readFile(file) : undefined)),
  );
  const usesTls = Boolean(ca ?? cert);
  const common = {
    ...(apiVersion && apiVersion !== "auto" && { version: `v${apiVersion}` }),
    ...(usesTls && { ca, cert, key, protocol: "https" as const }),
  };
  if (dockerUrl === undefined) return common;
  // Airflow's own default is written with two slashes. Each field is given, so that DOCKER_HOST supplies none.
  const socketPath = /^unix:\/*(\/.+)$/.exec(dockerUrl)?.[1];
  if (socketPath) return { ...common, socketPath, host: undefined, port: undefined, protocol: "http" };
  const url = URL.parse(dockerUrl);
  if (!url?.hostname || !/^(tcp|https?):$/.test(url.protocol))
    throw new Error("dockerUrl must look like unix:///var/run/docker.sock or tcp://host:2376.");
  const protocol = usesTls || url.protocol === "https:" ? "https" : "http";
  const port = url.port || (url.protocol === "tcp:" ? (usesTls ? 2376 : 2375) : undefined);
  return { ...common, host: url.hostname, port, protocol };
}

async function loginOf(connId: string): Promise<Record<"serveraddress" | "username" | "password", string>> {
  const { host, port, login, password } = await context().connection(connId);
  if (!host || !login)
    throw new Error(`The connection "${connId}" needs a registry as its host, and a login.`);
  return { serveraddress: port ? `${host}:${port}` : host, username: login, password: password ?? "" };
}

/** As the docker command decides it: a first part with a dot or a port, or localhost, is a registry. */
function registryOf(address: string): string {
  const host = /^(?:https?:\/\/)?([^/]*[.:][^/]*|localhost)\//.exec(address)?.[1] ?? "docker.io";
  return host
    .toLowerCase()
    .replace(/^(index\.docker\.io|registry-1\.docker\.io|(registry\.)?hub\.docker\.com)$/, "docker.io");
}

/** For use in a task. */
export async function dockerHook(options: DockerHookOptions = {}): Promise<DockerHook> {
  const { default: Docker } = await importPeer("dockerode", () => import("dockerode"));
  const { dockerConnId, dockerUrl = process.env.DOCKER_HOST ?? "the usual socket" } = options;
  const engine = new Docker(await addressOf(options));
  const login = dockerConnId === undefined ? undefined : await loginOf(dockerConnId);

  async function attempt<Result>(
    action: string,
    call: () => Promise<Result>,
    connId?: string,
  ): Promise<Result> {
    return call().catch((error: unknown) => {
      throw connectionError(connId, `${action} on Docker at ${dockerUrl}`, error);
    });
  }

  const ignoring =
    (...statuses: number[]) =>
    (error: Error & { statusCode?: number }): undefined => {
      if (!statuses.includes(error.statusCode ?? 0)) throw error;
    };

  async function pull(image: string, abortSignal?: AbortSignal): Promise<void> {
    // The engine would offer the password to whichever registry the image names.
    const authconfig =
      login && registryOf(`${login.serveraddress}/`) === registryOf(image) ? login : undefined;
    if (login && !authconfig)
      console.log(`The login to ${login.serveraddress} is not used: ${image} is elsewhere.`);
    const progress = await engine.pull(image, { authconfig, abortSignal });
    for await (const line of createInterface({ input: progress })) {
      if (line.trim() === "") continue;
      const step = JSON.parse(line) as {
        error?: string;
        errorDetail?: { message?: string };
        id?: string;
        status?: string;
      };
      // A pull that fails halfway has answered 200 by then.
      if (step.errorDetail ?? step.error) throw new Error(step.errorDetail?.message ?? step.error);
      if (!/^(Downloading|Extracting|Waiting)/.test(step.status ?? ""))
        console.log([step.id, step.status].filter(Boolean).join(": "));
    }
  }

  return {
    hasImage: (image) =>
      attempt(`look for the image ${image}`, async () => {
        // The client puts the name into the request's path as it is.
        if (!/^\w[\w.:/@-]*$/.test(image) || image.includes("..")) throw new Error("that is no image's name");
        return Boolean(await engine.getImage(image).inspect().catch(ignoring(GONE)));
      }),
    pull: (image, signal) => attempt(`pull ${image}`, () => pull(image, signal), dockerConnId),
    create: (config, name) =>
      attempt("create the container", async () => {
        // Without these two the client also puts the whole body, secrets and all, into the URL.
        const request = { _query: name === undefined ? {} : { name }, _body: config };
        return (await engine.createContainer(request as object)).id;
      }),
    start: (id) =>
      attempt(
        "start the container",
        async () => void (await engine.getContainer(id).start().catch(ignoring(NO_CHANGE))),
      ),
    list: (label) =>
      attempt("list containers", async () => {
        const found = await engine.listContainers({ all: true, filters: { label: [label] } });
        return found.map(({ Id, State, Labels }) => ({ id: Id, state: State, labels: Labels }));
      }),
    state: (id) =>
      attempt("inspect the container", async () => {
        const state = (await engine.getContainer(id).inspect().catch(ignoring(GONE)))?.State;
        return state && { status: state.Status, exitCode: state.ExitCode, wasOutOfMemory: state.OOMKilled };
      }),
    followLog: (id, write, abortSignal) =>
      attempt("read the container's log", async () => {
        const log = await engine
          .getContainer(id)
          .logs({ follow: true, stdout: true, stderr: true, abortSignal });
        const sink = (isError: boolean): Writable =>
          new Writable({ write: (chunk: Buffer, _encoding, done) => (write(chunk, isError), done()) });
        engine.modem.demuxStream(log, sink(false), sink(true));
        await finished(log);
      }),
    wait: (id, abortSignal) =>
      attempt(
        "wait for the container",
        async () => void (await engine.getContainer(id).wait({ abortSignal }).catch(ignoring(GONE))),
      ),
    stop: (id, t) =>
      attempt(
        "stop the container",
        async () => void (await engine.getContainer(id).stop({ t }).catch(ignoring(NO_CHANGE, GONE))),
      ),
    remove: (id) =>
      attempt(
        "remove the container",
        async () =>
          void (await engine.getContainer(id).remove({ force: true, v: true }).catch(ignoring(GONE))),
      ),
  };
}
