import { once } from "node:events";
import { type AddressInfo, connect, createServer, type Socket } from "node:net";

const loopback = "127.0.0.1";

interface Link {
  /** From its application_name, such as "exchange". */
  purpose?: string;
  isSilent: boolean;
  ends: Socket[];
}

interface Doom {
  text: string;
  purpose: string;
  lost(): void;
}

export interface Proxy {
  url: string;
  /** Cuts the connection in place of passing on the next reply that holds this text. */
  loseReply(text: string, purpose?: string): Promise<void>;
  /** The open connections stay open and carry nothing more. New ones work. Returns how many there were. */
  silence(purpose?: string): number;
  /** Holds back all traffic, or only replies, and returns the function that lets it arrive. */
  stall(what: "all" | "replies"): () => void;
  goDown(): void;
  /** How many connections it has turned away. */
  refusals(): number;
  comeBack(): void;
  /** Sends new connections to another port, or with none refuses them. */
  pointAt(port: number | undefined): void;
  close(): void;
}

/** A loopback proxy in front of a throw-away PostgreSQL, which breaks connections as a network would. */
export async function startProxy(databaseUrl: string): Promise<Proxy> {
  const url = new URL(databaseUrl);
  let port: number | undefined = Number(url.port);
  const links = new Set<Link>();
  const dooms = new Set<Doom>();
  let isDown = false;
  let refusals = 0;
  let stalled: { what: "all" | "replies"; steps: (() => void)[] } | undefined;

  const cut = (link: Link): void => link.ends.forEach((end) => end.destroy());

  function carry(link: Link, isReply: boolean, step: () => void): void {
    if (link.isSilent) return;
    if (stalled && (isReply || stalled.what === "all")) stalled.steps.push(step);
    else step();
  }

  const server = createServer({ noDelay: true, allowHalfOpen: true }, (client) => {
    if (isDown || port === undefined) {
      refusals++;
      return void client.destroy();
    }
    const database = connect({ host: loopback, port, noDelay: true });
    const link: Link = { isSilent: false, ends: [client, database] };
    links.add(link);
    for (const end of link.ends) end.on("error", () => undefined);
    // A silent connection doesn't answer a goodbye either.
    client.on("end", () => link.isSilent || client.end());
    client.on("close", () => {
      links.delete(link);
      // What was sent before the client gave up still arrives, late.
      if (stalled?.what === "all") stalled.steps.push(() => database.destroySoon());
      else cut(link);
    });
    database.on("close", () => carry(link, true, () => client.end()));
    client.on("data", (bytes) => {
      link.purpose ??= /millrace (\w+)/.exec(bytes.toString())?.[1];
      carry(link, false, () => database.write(bytes));
    });
    database.on("data", (bytes) => {
      const doom = [...dooms].find(({ purpose, text }) => purpose === link.purpose && bytes.includes(text));
      if (!doom) return carry(link, true, () => client.write(bytes));
      dooms.delete(doom);
      doom.lost();
      cut(link);
    });
  });
  await once(server.listen(0, loopback), "listening");
  url.port = String((server.address() as AddressInfo).port);

  return {
    url: url.href,
    loseReply: (text, purpose = "exchange") => new Promise((lost) => dooms.add({ text, purpose, lost })),
    silence(purpose) {
      const chosen = [...links].filter((link) => purpose === undefined || link.purpose === purpose);
      for (const link of chosen) link.isSilent = true;
      return chosen.length;
    },
    stall(what) {
      const { steps } = (stalled = { what, steps: [] as (() => void)[] });
      return () => {
        stalled = undefined;
        for (const step of steps) step();
      };
    },
    goDown() {
      isDown = true;
      links.forEach(cut);
    },
    refusals: () => refusals,
    comeBack: () => void (isDown = false),
    pointAt: (next) => void (port = next),
    close() {
      links.forEach(cut);
      server.close();
    },
  };
}
