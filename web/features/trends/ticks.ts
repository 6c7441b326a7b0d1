const fractions = [0.001, 0.002, 0.005, 0.01, 0.02, 0.05, 0.1, 0.2, 0.5];
const sixtieths = [1, 2, 5, 10, 15, 30];
const day = 86_400;
const steps = [
  ...fractions,
  ...sixtieths,
  ...sixtieths.map((minutes) => minutes * 60),
  ...[1, 2, 3, 6, 12].map((hours) => hours * 3600),
];

/** Round lengths of time, in seconds, from 0 to the first that is at least `longest`, in about `most` steps. */
export function durationTicks(longest: number, most: number): number[] {
  const step = steps.find((size) => size * most >= longest) ?? Math.ceil(longest / most / day) * day;
  const count = Math.max(1, Math.ceil(longest / step));
  return Array.from({ length: count + 1 }, (_, n) => Math.round(n * step * 1000) / 1000);
}
