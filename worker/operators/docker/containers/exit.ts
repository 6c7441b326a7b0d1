import { skip } from "../../../index.ts";

/** Returns only for a code of 0 that isn't one to skip on. */
export function judgeExit(
  code: number,
  skipOn: number | readonly number[] | undefined,
  account: string,
): void {
  if ([skipOn].flat().includes(code)) skip(account);
  if (code !== 0) throw new Error(account);
}
