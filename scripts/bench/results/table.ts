import { figureOf, isMet, ratioOf, type Row } from "./row.ts";

export const header = ["Work", "Millrace", "Range", "Against", "Ratio", "Target", "Result"];

export const grouped = (count: number): string => count.toLocaleString("en");
export const rounded = (figure: number): string =>
  figure.toLocaleString("en", { maximumSignificantDigits: 3 });

function rangeOf(samples: number[]): string {
  return samples.length > 1 ? `${rounded(Math.min(...samples))}–${rounded(Math.max(...samples))}` : "";
}

function describePeer(row: Row): string {
  if (!row.against) return "";
  const { name, samples } = row.against;
  const range = rangeOf(samples);
  return `${name}: ${rounded(figureOf(row, samples))}${range && ` (${range})`}`;
}

export function cellsOf(row: Row): string[] {
  const { work, unit, samples, percentile, target } = row;
  const [ratio, met] = [ratioOf(row), isMet(row)];
  return [
    work,
    `${rounded(figureOf(row))} ${unit}${percentile ? ` at p${percentile}` : ""}`,
    rangeOf(samples),
    describePeer(row),
    ratio === undefined ? "" : `${rounded(ratio)}x`,
    !target ? "" : "times" in target ? `${target.times}x` : `≤ ${grouped(target.atMost)} ${unit}`,
    !target ? "" : met === undefined ? "not compared" : met ? "met" : "**missed**",
  ];
}

export function tableOf(titles: string[], rows: string[][]): string {
  const line = (cells: string[]): string =>
    `| ${cells.map((cell) => cell.replaceAll("|", "\\|")).join(" | ")} |`;
  return [titles, titles.map(() => "---"), ...rows].map(line).join("\n");
}
