export const RULES = [
  "all_success",
  "all_failed",
  "all_done",
  "all_done_min_one_success",
  "all_skipped",
  "one_success",
  "one_failed",
  "one_done",
  "none_failed",
  "none_failed_min_one_success",
  "none_skipped",
  "always",
];

export const POOLS = { narrow: 1, wide: 2 };

export const RATE = { starts: 2, per: { milliseconds: 30 } };

export interface Limits {
  pools?: Record<string, number>;
  rateLimit?: typeof RATE;
  limitPerKey?: { key: string };
}

const LIMITS: Limits[] = [
  { pools: { narrow: 1 } },
  { pools: { wide: 1 } },
  { pools: { wide: 2 } },
  { pools: { wide: 1, narrow: 1 } },
  { rateLimit: RATE },
  { pools: { wide: 1 }, rateLimit: RATE },
];

export interface RandomTask {
  id: string;
  after: string[];
  rule: string;
  kind: "task" | "empty" | "branch" | "shortCircuit" | "setup" | "teardown";
  /** What each item does, round and round. "flaky" fails its odd tries. */
  does: ("succeed" | "fail" | "skip" | "flaky" | "defer")[];
  choose: string[];
  limits: Limits;
  /** Tasks with one scope are mapped together, over the result of the task `over`. */
  scope?: { id: string; over: string; cap?: number };
}

export function randomness(seed: number) {
  let state = Math.imul(seed + 1, 0x9e3779b1);
  function below(limit: number) {
    state = (Math.imul(state, 1664525) + 1013904223) | 0;
    return Math.floor(((Math.imul(state ^ (state >>> 15), 0x2c1b3c6d) >>> 0) / 2 ** 32) * limit);
  }
  return {
    below,
    chance: (percent: number) => below(100) < percent,
    pick: <T>(choices: readonly T[]) => choices[below(choices.length)]!,
  };
}

/** Upstream tasks come first. */
export function randomDag(seed: number): RandomTask[] {
  const { below, chance, pick } = randomness(seed);
  const tasks: RandomTask[] = [];

  function add(kind: RandomTask["kind"], needs: RandomTask[] = [], scope?: RandomTask["scope"]) {
    const others = tasks.length > 0 ? Array.from({ length: below(3) }, () => pick(tasks)) : [];
    const upstream = [...new Set([...needs, ...others])];
    const isPlain = chance(45) || upstream.some((task) => task.kind === "setup");
    const limits = {
      ...(chance(45) && pick(LIMITS)),
      ...(scope && chance(40) && { limitPerKey: { key: "item" } }),
    };
    // A deferred try holds no slot, which its dates would not show.
    const isLimited = Object.keys(limits).length > 0 || scope?.cap;
    const action = () =>
      kind === "empty" || chance(65)
        ? "succeed"
        : pick(["fail", "skip", "flaky", isLimited ? "flaky" : "defer"] as const);
    const task: RandomTask = {
      id: `t${tasks.length}`,
      after: upstream.map(({ id }) => id),
      rule: kind === "teardown" ? "teardown" : isPlain ? "all_success" : pick(RULES),
      kind,
      does: [action(), action(), action()],
      choose: [],
      limits,
      scope,
    };
    tasks.push(task);
    return task;
  }

  const anyKind = () =>
    pick(["task", "task", "task", "task", "task", "empty", "branch", "shortCircuit"] as const);
  for (const size = 4 + below(8); tasks.length < size;) {
    const producers = tasks.filter(({ kind }) => kind === "task");
    if (chance(25) && producers.length > 0) {
      const producer = pick(producers);
      const scope = { id: `g${tasks.length}`, over: producer.id, cap: chance(40) ? 1 + below(2) : undefined };
      const members = [add("task", [producer], scope)];
      for (let more = below(3); more > 0; more--) members.push(add(anyKind(), [pick(members)], scope));
    } else if (chance(15)) {
      const setup = add("setup");
      const first = add("task", [setup]);
      add("teardown", [setup, chance(50) ? first : add("task", [first])]);
    } else add(anyKind());
  }
  for (const task of tasks.filter(({ kind }) => kind === "branch")) {
    task.choose = tasks.filter(({ after }) => after.includes(task.id) && chance(50)).map(({ id }) => id);
  }
  return tasks;
}

/** Code that defines the DAGs, by id. A task returns a list whose length changes from try to try. */
export const codeOf = (dags: Record<string, RandomTask[]>) => `
  function add(spec, position, ...args) {
    async function body() {
      const { mapIndex, tryNumber, resume } = context();
      const action = spec.does[Math.max(mapIndex, 0) % 3];
      await new Promise((resolve) => setTimeout(resolve, (position * 7 + tryNumber) % 5));
      if (action === "fail" || (action === "flaky" && tryNumber % 2 === 1)) throw new Error("it broke");
      if (action === "skip") skip();
      if (action === "defer" && !resume) defer({ delay: { milliseconds: 1 } });
      if (spec.kind === "branch") return spec.choose;
      return spec.kind !== "shortCircuit" && Array.from({ length: (position + tryNumber) % 5 }, (_, n) => n % 2);
    }
    const options = { ...spec.limits, retries: 1, retryDelay: { milliseconds: position % 4 === 0 ? 5 : 0 } };
    if (spec.kind !== "teardown") options.triggerRule = spec.rule;
    if (spec.kind === "empty") return empty(spec.id, options);
    const added = ({ branch, shortCircuit }[spec.kind] ?? task)(spec.id, body, options)(...args);
    return spec.kind === "setup" ? added.asSetup() : spec.kind === "teardown" ? added.asTeardown() : added;
  }

  for (const [dagId, specs] of Object.entries(${JSON.stringify(dags)})) dag(dagId, {}, () => {
    const added = {};
    function link(spec, made) {
      added[spec.id] = made;
      for (const upstream of spec.after) made.after(added[upstream]);
    }
    for (const [position, spec] of specs.entries()) {
      if (added[spec.id]) continue;
      if (!spec.scope) link(spec, add(spec, position));
      else group.map(spec.scope.id, added[spec.scope.over], (item) => {
        specs.filter(({ scope }) => scope?.id === spec.scope.id)
          .forEach((member, n) => link(member, add(member, position + n, ...(n === 0 ? [item] : []))));
      }, { prefixGroupId: false, maxActiveTasks: spec.scope.cap });
    }
  });`;
