import { maxHeaderSize, STATUS_CODES } from "node:http";
import type { Duplex } from "node:stream";

const refusals: Record<string, [status: number, detail: string]> = {
  HPE_HEADER_OVERFLOW: [
    431,
    `A request's URL and headers have at most ${maxHeaderSize / 1024} KiB together. Send a long query by POST.`,
  ],
  ERR_HTTP_REQUEST_TIMEOUT: [408, "The request took too long to arrive"],
};

/** Answers what Node's parser gave up on, where Node itself would send a status and no reason. */
export function refuseUnreadable(error: NodeJS.ErrnoException, socket: Duplex, isAnswering: boolean): void {
  if (socket.writable && !isAnswering) {
    const [status, detail] = refusals[error.code ?? ""] ?? [400, "This is not a valid HTTP request"];
    const body = JSON.stringify({ detail });
    socket.write(
      `HTTP/1.1 ${status} ${STATUS_CODES[status]}\r\nConnection: close\r\nContent-Type: application/json\r\n` +
        `Content-Length: ${body.length}\r\n\r\n${body}`,
    );
  }
  socket.destroy();
}
