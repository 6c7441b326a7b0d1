import { select } from "d3-selection";
import { type D3ZoomEvent, zoom, zoomIdentity, zoomTransform } from "d3-zoom";
import { type RefObject, useLayoutEffect, useMemo, useState } from "react";
import type { Box, Point, Size } from "./arrange.ts";

/** The part of the graph that is drawn: what is in sight, with a margin to move into. */
export interface View extends Box {
  scale: number;
}

export interface Viewport {
  zoomBy: (factor: number) => void;
  /** In screen pixels. */
  moveBy: (x: number, y: number) => void;
  centreOn: (point: Point, scale?: number) => void;
  isInSight: (box: Box) => boolean;
  size: () => Size;
}

const margin = 400;
const settleMs = 90;

/**
 * Pan and zoom by drag, wheel and pinch. A gesture only moves what is already drawn, which costs nothing however
 * large the graph is. The view follows when the gesture rests or has used up the margin.
 */
export function useViewport(
  windowRef: RefObject<HTMLDivElement | null>,
  worldRef: RefObject<HTMLDivElement | null>,
): [View | undefined, Viewport] {
  const [view, setView] = useState<View>();
  const [behaviour] = useState(() =>
    zoom<HTMLDivElement, unknown>().scaleExtent([0.005, 2]).clickDistance(4),
  );

  useLayoutEffect(() => {
    const element = windowRef.current!;
    let drawn = zoomIdentity;
    let timer: ReturnType<typeof setTimeout>;
    function settle(): void {
      drawn = zoomTransform(element);
      const [x, y] = drawn.invert([-margin, -margin]);
      const [right, bottom] = drawn.invert([element.clientWidth + margin, element.clientHeight + margin]);
      const next = { x, y, width: right - x, height: bottom - y, scale: drawn.k };
      setView((last) => (JSON.stringify(last) === JSON.stringify(next) ? last : next));
    }
    behaviour.on("zoom", ({ transform: { x, y, k }, sourceEvent }: D3ZoomEvent<HTMLDivElement, unknown>) => {
      worldRef.current!.style.transform = `translate(${x}px, ${y}px) scale(${k})`;
      clearTimeout(timer);
      const isPastMargin = k === drawn.k && Math.max(Math.abs(x - drawn.x), Math.abs(y - drawn.y)) > margin;
      if (!sourceEvent || isPastMargin) settle();
      else timer = setTimeout(settle, settleMs);
    });
    select(element).call(behaviour);
    const observer = new ResizeObserver(settle);
    observer.observe(element);
    return () => {
      clearTimeout(timer);
      observer.disconnect();
      behaviour.on("zoom", null);
    };
  }, [behaviour, windowRef, worldRef]);

  const viewport = useMemo((): Viewport => {
    const now = (): typeof zoomIdentity => zoomTransform(windowRef.current!);
    const size = (): Size => ({
      width: windowRef.current!.clientWidth,
      height: windowRef.current!.clientHeight,
    });
    return {
      size,
      zoomBy: (factor) => behaviour.scaleBy(select(windowRef.current!), factor),
      moveBy: (x, y) => behaviour.translateBy(select(windowRef.current!), x / now().k, y / now().k),
      centreOn({ x, y }, scale = now().k) {
        const middle = zoomIdentity.translate(size().width / 2, size().height / 2);
        behaviour.transform(select(windowRef.current!), middle.scale(scale).translate(-x, -y));
      },
      isInSight({ x, y, width, height }) {
        const [left, top] = now().apply([x, y]);
        const [right, bottom] = now().apply([x + width, y + height]);
        return right > 0 && bottom > 0 && left < size().width && top < size().height;
      },
    };
  }, [behaviour, windowRef]);
  return [view, viewport];
}
