export interface Shape {
  title: string;
  /** chain: each task waits for the one before. fan and mapped: none waits for another. */
  form: "chain" | "fan" | "mapped";
  runs: number;
  tasks: number;
}

export const shapes = {
  chain: { title: "Chain of 1,000", form: "chain", runs: 1, tasks: 1000 },
  fan_out: { title: "Fan-out of 5,000", form: "fan", runs: 1, tasks: 5000 },
  many_runs: { title: "1,000 runs of a 10-task chain", form: "chain", runs: 1000, tasks: 10 },
  mapped: { title: "10,000 mapped items", form: "mapped", runs: 1, tasks: 10_000 },
} satisfies Record<string, Shape>;

export type ShapeName = keyof typeof shapes;

export const deferredTasks = 100_000;
