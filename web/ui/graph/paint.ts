import { stateOf } from "../state.tsx";
import type { Point } from "./arrange.ts";
import { boundsOf, type Layout, overlap, type Route } from "./layout.ts";
import type { GraphNode } from "./model.ts";
import type { View } from "./use-viewport.ts";

type Pen = CanvasRenderingContext2D;

/** Past this many lines in view, they are drawn as faint hairlines, which is clearer and far quicker. */
const crowd = 300;

function begin(canvas: HTMLCanvasElement, view: View): { pen: Pen; colour: (name: string) => string } {
  const density = view.scale * devicePixelRatio;
  canvas.width = view.width * density;
  canvas.height = view.height * density;
  // The hint keeps it off the GPU, which is slow at thousands of thin curves.
  const pen = canvas.getContext("2d", { willReadFrequently: true })!;
  pen.scale(density, density);
  pen.translate(-view.x, -view.y);
  const style = getComputedStyle(canvas);
  return { pen, colour: (name) => style.getPropertyValue(name) };
}

function trace(pen: Pen, points: Point[]): void {
  const [start, end] = [points[0]!, points.at(-1)!];
  pen.beginPath();
  pen.moveTo(start.x, start.y);
  for (let n = 1; n < points.length - 1; n++) {
    const [corner, next] = [points[n]!, points[n + 1]!];
    pen.quadraticCurveTo(corner.x, corner.y, (corner.x + next.x) / 2, (corner.y + next.y) / 2);
  }
  pen.lineTo(end.x, end.y);
  pen.stroke();
}

export function paintEdges(
  canvas: HTMLCanvasElement,
  view: View,
  routes: Route[],
  dashed: (edge: number) => boolean | undefined,
): void {
  const { pen, colour } = begin(canvas, view);
  const inView = routes.filter(({ points }) => overlap(boundsOf(points), view));
  const isCrowded = inView.length > crowd;
  pen.strokeStyle = pen.fillStyle = colour("color");
  pen.lineWidth = isCrowded ? 1 / (view.scale * devicePixelRatio) : Math.max(1.25, 0.6 / view.scale);
  pen.globalAlpha = isCrowded ? Math.max(0.2, crowd / inView.length) : 1;
  for (const { edge, points } of inView) {
    pen.setLineDash(dashed(edge) ? [4, 4] : []);
    trace(pen, points);
    if (isCrowded) continue;
    const { x, y } = points.at(-1)!;
    pen.beginPath();
    pen.moveTo(x, y);
    pen.lineTo(x - 7, y - 3.5);
    pen.lineTo(x - 7, y + 3.5);
    pen.fill();
  }
}

/** Nodes as plain blocks, for when too many are in view to read. A failed one is crossed out. */
export function paintBlocks(canvas: HTMLCanvasElement, view: View, layout: Layout, nodes: GraphNode[]): void {
  const { pen, colour } = begin(canvas, view);
  pen.lineWidth = 1 / view.scale;
  for (const [state, alike] of Map.groupBy(nodes, (node) => stateOf(node.state ?? null))) {
    pen.strokeStyle = pen.fillStyle = colour(`--state-${state}`);
    pen.globalAlpha = state === "success" ? 0.55 : 1;
    for (const { id } of alike) {
      const { x, y, width, height } = layout.boxes.get(id)!;
      if (state === "none" || layout.frames.has(id)) pen.strokeRect(x, y, width, height);
      else pen.fillRect(x, y, width, height);
      if (state !== "failed" || layout.frames.has(id)) continue;
      pen.font = `bold ${18 / view.scale}px sans-serif`;
      pen.fillText("×", x + width, y + height);
    }
  }
}
