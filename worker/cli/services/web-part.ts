import { type Command, InvalidArgumentError } from "commander";
import { loadWebSettings } from "../../../db/client/settings.ts";
import type { Webserver } from "../../../web/api/server.ts";
import { archiveReader } from "../../scheduler/archive/reader.ts";
import type { Part, PartContext } from "./parts.ts";

const USUAL_PORT = 8080;
const LAST_PORT = 65_535;
const SPARE_PORTS = 20;

export interface WebFlags {
  host: string;
  port: number;
}

function portNumber(text: string): number {
  if (/^\d+$/.test(text) && Number(text) <= LAST_PORT) return Number(text);
  throw new InvalidArgumentError(`Give a port up to ${LAST_PORT}, or 0 for any free one.`);
}

/** Node takes an empty host, as from an unset variable, for every interface. */
function hostName(text: string): string {
  if (text.trim() === "") throw new InvalidArgumentError("Give an address, or 0.0.0.0 for every interface.");
  return text.trim();
}

export function withWebFlags(command: Command): Command {
  return command
    .option("-p, --port <port>", "the webserver's port; 0 is any free one", portNumber, USUAL_PORT)
    .option("-H, --host <address>", "where it listens; 0.0.0.0 is every interface", hostName, "127.0.0.1");
}

function listenFailure(cause: NodeJS.ErrnoException, { host, port }: WebFlags): Error {
  if (cause.code === "EADDRINUSE") {
    return new Error(`Port ${port} on ${host} is in use. Stop what is using it, or choose another with -p.`, {
      cause,
    });
  }
  if (cause.syscall !== "listen" && cause.syscall !== "getaddrinfo") return cause;
  return new Error(`Can't listen on ${host}, port ${port} (${cause.code}). Choose another -H or -p.`, {
    cause,
  });
}

/** The webserver as a part of a service. Every call of `started` gives the same server. */
export function webPart(
  flags: WebFlags,
  { mayMove = false } = {},
): { part: Part; started: (context: PartContext) => Promise<Webserver> } {
  const settings = loadWebSettings();
  // A base URL that someone has set leads to one port only.
  const lastPort = Math.min(LAST_PORT, flags.port + (mayMove && !settings.baseUrl ? SPARE_PORTS : 0));

  async function start(context: PartContext, port: number): Promise<Webserver> {
    const { startWebserver } = await import("../../../web/api/server.ts");
    try {
      const server = await startWebserver({
        ...context,
        ...settings,
        host: flags.host,
        port,
        readArchive: archiveReader(context),
      });
      if (port !== flags.port)
        context.log.warn(`Port ${flags.port} is in use, so the webserver took ${port}`);
      context.log.info(`Webserver started on ${flags.host}, port ${server.port}`);
      return server;
    } catch (error) {
      const cause = error as NodeJS.ErrnoException;
      if (cause.code === "EADDRINUSE" && port < lastPort) return start(context, port + 1);
      throw listenFailure(cause, flags);
    }
  }

  let starting: Promise<Webserver> | undefined;
  let stopping: Promise<void> | undefined;
  const started = (context: PartContext): Promise<Webserver> => (starting ??= start(context, flags.port));
  return {
    started,
    async part(context) {
      const server = await started(context);
      return { stop: () => (stopping ??= server.stop()) };
    },
  };
}
