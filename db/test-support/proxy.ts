import { once } from "node:events";
import { type AddressInfo, connect, createServer, type Socket } from "node:net";

interface Link {
  /** From its application_name, such as "exchange". */
  purpose?: string;
  isSilent: boolean;
  ends: Socket[];
}

/** A loopback proxy in front of the tests' own PostgreSQL, which breaks connections as a network would. */
export async function startProxy(databaseUrl: string) {
  const url = new URL(databaseUrl);
  const target = { host: url.hostname, port: Number(url.port) };
  const links = new Set<Link>();
  let isDown = false;
  let doomed: { text: string; lost: () => void } | undefined;

  const cut = (link: Link) => link.ends.forEach((end) => end.destroy());
  const server = createServer({ noDelay: true }, (client) => {
    if (isDown) return void client.destroy();
    const database = connect({ ...target, noDelay: true });
    const link: Link = { isSilent: false, ends: [client, database] };
    links.add(link);
    for (const end of link.ends) end.on("error", () => undefined);
    client.on("close", () => (links.delete(link), cut(link)));
    database.on("close", () => link.isSilent || client.end());
    client.on("data", (bytes) => {
      link.purpose ??= /millrace (\w+)/.exec(bytes.toString())?.[1];
      if (!link.isSilent) database.write(bytes);
    });
    database.on("data", (bytes) => {
      if (doomed && link.purpose === "exchange" && bytes.includes(doomed.text)) {
        doomed.lost();
        doomed = undefined;
        cut(link);
      } else if (!link.isSilent) {
        client.write(bytes);
      }
    });
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  url.port = String((server.address() as AddressInfo).port);

  return {
    url: url.href,
    /** Cuts the connection in place of passing on the next reply to an exchange that holds this text. */
    loseReply: (text: string) => new Promise<void>((lost) => (doomed = { text, lost })),
    /** The open connections stay open and carry nothing more. New ones work. Returns how many there were. */
    silence(purpose?: string) {
      const chosen = [...links].filter((link) => purpose === undefined || link.purpose === purpose);
      for (const link of chosen) link.isSilent = true;
      return chosen.length;
    },
    goDown() {
      isDown = true;
      links.forEach(cut);
    },
    comeBack: () => void (isDown = false),
    close() {
      links.forEach(cut);
      server.close();
    },
  };
}
