import { setTimeout as sleep } from "node:timers/promises";
import { now } from "./dags/record.ts";
import type { Databases } from "./databases.ts";
import type { Journal } from "./journal.ts";
import { Random } from "./random.ts";
import type { Service } from "./service.ts";

export const leaseMs = 6000;
const meanGapMs = 1200;

export interface Stage {
  databases: Databases;
  services: Service[];
  /** A fault of the network may also strike the connection that triggers and clears. */
  loseOperatorsReply(): void;
  leaveTransactionOpen(meanwhile: () => Promise<void>): Promise<void>;
  journal: Journal;
}

const briefly = (random: Random): Promise<void> => sleep(random.between(0.02, 0.4) * leaseMs);
/** Some end just as the lease does. */
const pastTheLease = (random: Random): Promise<void> => sleep(random.between(0.85, 1.7) * leaseMs);

/** The connections that only this role has, by their purpose. */
const purposes = { worker: ["exchange", "worker", "listener"], scheduler: ["jobs", "scheduler"] };

type Duration = (random: Random) => Promise<void>;
type ServiceFault = (service: Service, random: Random) => Promise<void>;

const freeze =
  (duration: Duration): ServiceFault =>
  async (service, random) => {
    service.signal("SIGSTOP");
    await duration(random);
    service.signal("SIGCONT");
  };

const cut =
  (duration: Duration): ServiceFault =>
  async ({ proxy }, random) => {
    proxy.goDown();
    await duration(random);
    proxy.comeBack();
  };

const stall =
  (duration: Duration): ServiceFault =>
  async ({ proxy }, random) => {
    const resume = proxy.stall(random.pick(["all", "replies"] as const));
    await duration(random);
    resume();
  };

const serviceFaults: Record<string, ServiceFault> = {
  kill: async (service) => service.signal("SIGKILL"),
  freeze: freeze(briefly),
  "long-freeze": freeze(pastTheLease),
  cut: cut(briefly),
  "long-cut": cut(pastTheLease),
  stall: stall(briefly),
  "long-stall": stall(pastTheLease),
  async "drop-reply"({ proxy, role }, random) {
    // A reply that holds a claim, or the end of any statement that has returned rows.
    if (role === "worker") void proxy.loseReply("dagId");
    void proxy.loseReply("SELECT", random.pick([...purposes[role], "lease"]));
    if (role === "scheduler") void proxy.loseReply(random.pick(["UPDATE 1", "DELETE"]), "jobs");
  },
  async "silence-one"({ proxy, role }, random) {
    proxy.silence(random.pick([...purposes[role], "lease", "sweep"]));
    await sleep(leaseMs / 3);
  },
  async "silence-all"({ proxy }) {
    proxy.silence();
    await sleep(leaseMs / 3);
  },
  async "drain-and-drop"(service) {
    if (service.role === "worker") await Promise.race([service.proxy.loseReply("dagId"), sleep(1000)]);
    await service.drain();
  },
};

const databaseFaults: Record<string, (stage: Stage, random: Random) => Promise<void>> = {
  "restart-database": ({ databases }, random) => databases.restart("SIGINT", () => briefly(random)),
  "crash-database": ({ databases }, random) =>
    databases.restart(random.pick(["SIGQUIT", "SIGKILL"] as const), () => sleep(random.between(0, 500))),
  "fail-over": ({ databases, services }, random) =>
    databases.failOver(async () => {
      await sleep(random.between(0, 300));
      // A machine that vanishes closes no connection.
      for (const { proxy, isReady } of services) if (random.pick([true, false]) && isReady) proxy.silence();
    }),
};

export const faultKinds = [
  ...Object.keys(serviceFaults),
  ...Object.keys(databaseFaults),
  "rolling-restart",
  "open-transaction",
];

/** Strikes one target at a time with each fault, and different targets at once. */
export class Faults {
  readonly #stage: Stage;
  readonly #seed: number;
  readonly #turns = new Map<string, Promise<void>>();

  constructor(stage: Stage, seed: number) {
    this.#stage = stage;
    this.#seed = seed;
  }

  /** `pace` holds a fault back until the workload has come as far. Resolves when the last has healed. */
  async inflict(count: number, kinds: string[], pace: (index: number) => Promise<void>): Promise<void> {
    const deck = new Random(this.#seed, "kinds").deal(kinds);
    const inProgress = new Set<Promise<void>>();
    const failure = Promise.withResolvers<never>();
    const strikeAll = async (): Promise<void> => {
      for (let index = 0; index < count; index++) {
        const random = new Random(this.#seed, `fault ${index}`);
        await Promise.all([pace(index), sleep(random.between(0, 2 * meanGapMs))]);
        while (inProgress.size >= 4) await Promise.race(inProgress);
        const fault: Promise<void> = this.#strike(deck.next().value, random)
          .catch(failure.reject)
          .finally(() => inProgress.delete(fault));
        inProgress.add(fault);
      }
      await Promise.all(inProgress);
    };
    await Promise.race([failure.promise, strikeAll()]);
  }

  async #strike(kind: string, random: Random): Promise<void> {
    const { services } = this.#stage;
    const [onService, onDatabase] = [serviceFaults[kind], databaseFaults[kind]];
    if (kind === "drop-reply") this.#stage.loseOperatorsReply();
    if (kind === "open-transaction")
      return this.#inTurn(kind, "psql", () => this.#stage.leaveTransactionOpen(() => pastTheLease(random)));
    if (onDatabase) return this.#inTurn(kind, "database", () => onDatabase(this.#stage, random));
    if (onService) {
      // Workers have more to lose.
      const service = random.pick([...services, ...services.filter(({ role }) => role === "worker")]);
      return this.#inTurn(kind, service, () => onService(service, random));
    }
    for (const service of services) {
      await this.#inTurn(kind, service, () => service.drain());
      await service.ready();
    }
  }

  #inTurn(kind: string, struck: Service | "database" | "psql", act: () => Promise<void>): Promise<void> {
    const [target, service] = typeof struck === "string" ? [struck] : [struck.name, struck];
    const turn = (this.#turns.get(target) ?? Promise.resolve()).then(async () => {
      await service?.ready();
      const fault = { kind, target, pid: service?.pid, from: now(), to: Infinity };
      this.#stage.journal.faults.push(fault);
      await act();
      fault.to = now();
    });
    this.#turns.set(target, turn);
    return turn;
  }
}
