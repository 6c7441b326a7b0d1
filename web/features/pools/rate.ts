import { useT } from "./messages.ts";

/** In seconds, longest first. */
export const periodUnits = { day: 86_400, hour: 3600, minute: 60, second: 1 };
export type PeriodUnit = keyof typeof periodUnits;

/** A period in the longest unit that it is a whole number of. */
export function splitPeriod(seconds: number): { amount: number; unit: PeriodUnit } {
  const units = Object.keys(periodUnits) as PeriodUnit[];
  const unit = units.find((one) => seconds % periodUnits[one] === 0) ?? "second";
  return { amount: seconds / periodUnits[unit], unit };
}

/** As "100 starts per minute". */
export function useFormatRate(): (starts: number, seconds: number) => string {
  const t = useT();
  return (starts, seconds) => {
    const { amount, unit } = splitPeriod(seconds);
    return t("rateOf", { starts, amount, unit: t("unit", { unit, amount }) });
  };
}
