import { type ShapeName, shapes } from "./dags/shapes.ts";

export type Timings = Map<ShapeName, { millrace: number[]; dbos: number[] }>;

export function median(values: number[]): number {
  const sorted = values.toSorted((a, b) => a - b);
  const middle = (sorted.length - 1) / 2;
  return ((sorted[Math.floor(middle)] ?? NaN) + (sorted[Math.ceil(middle)] ?? NaN)) / 2;
}

/** The median and the range: time for each hop of a lone chain, and otherwise tasks per second. */
function describe(name: ShapeName, timesMs: number[]): string {
  const { form, runs, tasks } = shapes[name];
  const isLatency = form === "chain" && runs === 1;
  const figures = timesMs.map((ms) => (isLatency ? ms / tasks : (runs * tasks * 1000) / ms));
  const show = (figure: number): string =>
    isLatency ? figure.toFixed(2) : (Math.round(figure / 10) * 10).toLocaleString("en");
  const range = `${show(Math.min(...figures))}–${show(Math.max(...figures))}`;
  return `${show(median(figures))} ${isLatency ? "ms a hop" : "tasks/s"} (${range})`;
}

export function markdownTable(timings: Timings): string {
  const rows = [...timings].map(([name, { millrace, dbos }]) => [
    shapes[name].title,
    describe(name, millrace),
    describe(name, dbos),
    `${(median(dbos) / median(millrace)).toFixed(2)}x`,
  ]);
  return tableOf(["Work", "Millrace", "DBOS", "Millrace's speed"], rows);
}

export function tableOf(header: string[], rows: string[][]): string {
  return [header, header.map(() => "---"), ...rows].map((cells) => `| ${cells.join(" | ")} |`).join("\n");
}
