// This file and define.ts are copied beside the DAG files, so they import nothing else of the benchmark.

export interface Workload {
  dagId: string;
  /** chain: each waits for the one before. fan and mapped: none waits. layers: each waits for all of the layer before. */
  form: "chain" | "fan" | "mapped" | "layers" | "tree" | "random";
  runs: number;
  tasks: number;
  /**
   * Tasks do nothing unless this says otherwise. relay: adds one to the value before. bash: runs `true`. talk: logs
   * and passes text on. varied: some log, some return a value, and one fails if the run's conf has `fail`.
   * clock: returns the time, in milliseconds since 1970. log: logs `width` lines. hang and defer: wait a day, with
   * and without a slot.
   */
  body?: "relay" | "bash" | "talk" | "varied" | "clock" | "log" | "hang" | "defer";
  /** Of a layer, or how far back a random task's upstream tasks may be. */
  width?: number;
  seed?: number;
  dagOptions?: object;
  taskOptions?: object;
  /** Puts all tasks in one group. */
  groupOptions?: object;
}

export const talk = { lines: 100, bytes: 10_000 };

export const range = (length: number): number[] => Array.from({ length }, (_, index) => index);

/** A mapped task needs one more, which lists its items. */
export const tasksIn = ({ runs, tasks, form }: Workload): number =>
  runs * (tasks + Number(form === "mapped"));

/** Park and Miller's generator. The function gives a whole number below its argument. */
function seeded(seed: number): (bound: number) => number {
  let state = seed;
  return (bound) => (state = (state * 48_271) % 2_147_483_647) % bound;
}

/** For each task, the earlier ones that it waits for. */
export function upstreamsOf({ form, tasks, width = 20, seed = 1 }: Workload): number[][] {
  const below = seeded(seed);
  return range(tasks).map((index) => {
    if (index === 0 || form === "fan" || form === "mapped") return [];
    if (form === "chain") return [index - 1];
    if (form === "tree") return [below(index)];
    if (form === "random")
      return [...new Set(range(below(5)).map(() => index - 1 - below(Math.min(index, width))))];
    return index < width ? [] : range(width).map((offset) => index - (index % width) - width + offset);
  });
}
