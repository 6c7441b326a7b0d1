// A stand-in for the Docker Engine API (v1.47), from its published reference. A container is a local process.
import { type ChildProcess, spawn } from "node:child_process";
import { randomBytes } from "node:crypto";
import { EventEmitter, once } from "node:events";
import { createServer, type IncomingMessage, type ServerResponse } from "node:http";
import { text } from "node:stream/consumers";

export interface Container {
  id: string;
  name: string | null;
  config: any;
  status: "created" | "running" | "exited";
  exitCode: number;
  frames: Buffer[];
  events: EventEmitter;
  child?: ChildProcess;
  isRemoved: boolean;
}

class Refusal extends Error {
  status: number;
  constructor(status: number, message: string) {
    super(message);
    this.status = status;
  }
}

function frame(stream: number, data: Buffer) {
  const header = Buffer.from([stream, 0, 0, 0, 0, 0, 0, 0]);
  header.writeUInt32BE(data.length, 4);
  return Buffer.concat([header, data]);
}

export class Engine {
  readonly images = new Set(["local:latest"]);
  /** All that there have been. */
  readonly containers: Container[] = [];
  readonly urls: string[] = [];
  readonly pulls: { image: string; auth: any }[] = [];
  readonly #logReaders = new Map<ServerResponse, Container>();
  readonly #server = createServer((request, response) => {
    this.#answer(request, response).then(
      (body) => body !== null && response.writeHead(body === undefined ? 204 : 200).end(JSON.stringify(body)),
      (error) => response.writeHead(error.status ?? 500).end(JSON.stringify({ message: error.message })),
    );
  });

  async listen(socketPath: string) {
    await once(this.#server.listen(socketPath), "listening");
  }

  close() {
    for (const container of this.containers) this.#signal(container, "SIGKILL");
    this.#server.close().closeAllConnections();
  }

  /** Breaks the connections that follow this container's log, and says whether there were any. */
  cutLogs(container: Container) {
    const readers = [...this.#logReaders].filter(([, read]) => read === container);
    for (const [response] of readers) response.destroy();
    return readers.length > 0;
  }

  #signal({ child, status }: Container, signal: NodeJS.Signals) {
    if (status !== "running") return;
    try {
      process.kill(-child!.pid!, signal);
    } catch {
      // It has just ended.
    }
  }

  async #ended(container: Container) {
    if (container.status === "running") await once(container.events, "exit");
  }

  #pull(query: URLSearchParams, request: IncomingMessage, response: ServerResponse) {
    const image = `${query.get("fromImage")}:${query.get("tag")}`;
    const header = request.headers["x-registry-auth"] as string | undefined;
    const auth = header && JSON.parse(Buffer.from(header, "base64url").toString());
    this.pulls.push({ image, auth });
    if (image.startsWith("missing"))
      throw new Refusal(404, `pull access denied for ${image}, repository does not exist`);
    if (image.startsWith("busy"))
      throw new Refusal(500, "toomanyrequests: You have reached your pull rate limit.");
    if (image.startsWith("registry.test/") && auth?.password !== "right-password")
      throw new Refusal(500, "unauthorized: incorrect username or password");
    const steps: object[] = [
      { status: "Pulling fs layer", id: "a1" },
      { status: "Downloading", id: "a1", progress: "[=> ]" },
    ];
    if (image.startsWith("broken")) steps.push({ errorDetail: { message: "no space left on device" } });
    else steps.push({ status: `Status: Downloaded newer image for ${image}` });
    if (!image.startsWith("broken")) this.images.add(image);
    response.end(steps.map((step) => `${JSON.stringify(step)}\r\n`).join(""));
    return null;
  }

  #needImage(image: string) {
    if (!this.images.has(image) && !this.images.has(`${image}:latest`))
      throw new Refusal(404, `No such image: ${image}`);
    return {};
  }

  #create(name: string | null, config: any) {
    this.#needImage(config.Image);
    if (name && this.containers.some((other) => other.name === name && !other.isRemoved))
      throw new Refusal(409, `Conflict. The container name "/${name}" is already in use`);
    const id = randomBytes(32).toString("hex");
    const events = new EventEmitter();
    this.containers.push({
      id,
      name,
      config,
      status: "created",
      exitCode: 0,
      frames: [],
      events,
      isRemoved: false,
    });
    return { Id: id, Warnings: [] };
  }

  async #start(container: Container) {
    const { Entrypoint = [], Cmd = [], Env = [], WorkingDir } = container.config;
    const [program, ...args] = [...Entrypoint, ...Cmd];
    const env = Object.fromEntries(Env.map((entry: string) => entry.split(/=(.*)/s, 2)));
    const child = spawn(program, args, {
      env: { PATH: process.env.PATH, ...env },
      cwd: WorkingDir,
      detached: true,
    });
    await once(child, "spawn").catch(() => {
      throw new Refusal(
        400,
        `failed to create task for container: exec: "${program}": executable file not found in $PATH`,
      );
    });
    Object.assign(container, { child, status: "running" });
    [child.stdout, child.stderr].forEach((stream, index) =>
      stream.on("data", (data) => {
        container.frames.push(frame(index + 1, data));
        container.events.emit("frame", container.frames.at(-1));
      }),
    );
    child.on("close", (code, signal) => {
      Object.assign(container, { status: "exited", exitCode: code ?? (signal === "SIGKILL" ? 137 : 143) });
      container.events.emit("exit");
    });
  }

  async #answer(request: IncomingMessage, response: ServerResponse): Promise<unknown> {
    this.urls.push(request.url!);
    const { pathname, searchParams: query } = new URL(request.url!, "http://engine");
    const route = `${request.method} ${pathname.replace(/^\/v1\.\d+/, "")}`;
    const body = await text(request);
    const living = this.containers.filter(({ isRemoved }) => !isRemoved);
    if (route === "POST /images/create") return this.#pull(query, request, response);
    if (route.startsWith("GET /images/")) return this.#needImage(route.slice(12, -"/json".length));
    if (route === "POST /containers/create") return this.#create(query.get("name"), JSON.parse(body));
    if (route === "GET /containers/json") {
      const [name, value] = JSON.parse(query.get("filters")!).label[0].split("=");
      return living
        .filter(
          ({ config, status }) => config.Labels[name] === value && (query.has("all") || status === "running"),
        )
        .map(({ id, status, config }) => ({ Id: id, State: status, Labels: config.Labels }));
    }

    const [, , id, action = request.method] = route.split("/");
    const container = living.find((one) => one.id === id);
    if (!container) throw new Refusal(404, `No such container: ${id}`);
    switch (action) {
      case "start":
        return this.#start(container);
      case "json":
        return { State: { Status: container.status, ExitCode: container.exitCode, OOMKilled: false } };
      case "wait":
        return this.#ended(container).then(() => ({ StatusCode: container.exitCode }));
      case "logs":
        this.#logReaders.set(
          response.on("close", () => this.#logReaders.delete(response)),
          container,
        );
        response
          .writeHead(200, { "content-type": "application/vnd.docker.multiplexed-stream" })
          .flushHeaders();
        for (const old of container.frames) response.write(old);
        container.events.on("frame", (data) => response.write(data));
        return this.#ended(container).then(() => (response.end(), null));
      case "stop": {
        if (container.status !== "running") throw new Refusal(304, "");
        this.#signal(container, "SIGTERM");
        const timer = setTimeout(
          () => this.#signal(container, "SIGKILL"),
          Number(query.get("t") ?? 10) * 1000,
        );
        return this.#ended(container).then(() => clearTimeout(timer));
      }
      case "DELETE":
        if (container.status === "running" && !query.has("force"))
          throw new Refusal(409, "container is running");
        this.#signal(container, "SIGKILL");
        return void (container.isRemoved = true);
      default:
        throw new Refusal(404, "page not found");
    }
  }
}
