import { Socket } from "node:net";

/** Keeps hold of pools' sockets, since a query on a silent one would wait for many minutes. */
export class Sockets {
  readonly #openedAt = new Map<Socket, number>();

  /** The `stream` option of a pg pool. */
  readonly stream = (): Socket => {
    const socket = new Socket();
    this.#openedAt.set(socket, performance.now());
    return socket.once("close", () => this.#openedAt.delete(socket));
  };

  /** Their queries fail as on any broken connection, and the pools connect anew. */
  cut(openedBefore = Infinity): void {
    for (const [socket, openedAt] of this.#openedAt) if (openedAt < openedBefore) socket.destroy();
  }
}
