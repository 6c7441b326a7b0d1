export const columnWidth = 24;
/** The span moves this many columns at a time, since each move draws every row again. */
const stride = 8;

/** The columns that have cells, counted from 0. `to` is the first that has none. */
export interface Span {
  from: number;
  to: number;
}

export function spanInSight({ scrollLeft, clientWidth }: HTMLElement): Span {
  const strides = (pixels: number): number => pixels / columnWidth / stride;
  return {
    from: Math.max(0, Math.floor(strides(scrollLeft) - 0.25) * stride),
    to: Math.ceil(strides(scrollLeft + clientWidth)) * stride,
  };
}
