import { type EdgeLabel, Graph, type GraphLabel, layout, type NodeLabel } from "@dagrejs/dagre";

export interface Point {
  x: number;
  y: number;
}

export interface Size {
  width: number;
  height: number;
}

export type Box = Point & Size;

/** Between two of the boxes, by position. No pair occurs twice. */
export interface Arrow {
  from: number;
  to: number;
  labelWidth: number;
}

export interface Arrangement {
  boxes: Box[];
  /** For each arrow, the way around the boxes that lie between its ends, and where its label goes. */
  routes: { via: Point[]; label?: Point }[];
}

export const columnGap = 48;
const rowGap = 14;
/** Dagre's time grows steeply with boxes plus columns crossed: about 0.1 s at this many, and minutes at 50,000. */
const dagreLimit = 1200;

/** Each box's column, right of all that lead to it. A cycle is cut at its first box. */
function columnsOf(count: number, arrows: Arrow[]): number[] {
  const columns = Array<number>(count).fill(0);
  const waiting = Array<number>(count).fill(0);
  const next = columns.map((): number[] => []);
  for (const { from, to } of arrows) {
    next[from]!.push(to);
    waiting[to]!++;
  }
  const placed = new Set([...columns.keys()].filter((box) => waiting[box] === 0));
  const queue = [...placed];
  for (let done = 0, cut = 0; done < count; done++) {
    while (done === queue.length) {
      if (!placed.has(cut)) queue.push(cut);
      placed.add(cut++);
    }
    const box = queue[done]!;
    for (const to of next[box]!.filter((other) => !placed.has(other))) {
      columns[to] = Math.max(columns[to]!, columns[box]! + 1);
      if (--waiting[to]! > 0) continue;
      placed.add(to);
      queue.push(to);
    }
  }
  return columns;
}

function withDagre(sizes: Size[], arrows: Arrow[]): Arrangement {
  const graph = new Graph<GraphLabel, NodeLabel, EdgeLabel>();
  graph.setGraph({ rankdir: "LR", ranksep: columnGap, nodesep: rowGap, edgesep: 8 });
  sizes.forEach(({ width, height }, box) => graph.setNode(`n${box}`, { width, height }));
  for (const { from, to, labelWidth } of arrows)
    graph.setEdge(`n${from}`, `n${to}`, { width: labelWidth, height: labelWidth && 18, labelpos: "c" });
  layout(graph);
  return {
    boxes: sizes.map(({ width, height }, box) => {
      const { x = 0, y = 0 } = graph.node(`n${box}`);
      return { x: x - width / 2, y: y - height / 2, width, height };
    }),
    routes: arrows.map(({ from, to, labelWidth }) => {
      const { points = [], x = 0, y = 0 } = graph.edge(`n${from}`, `n${to}`);
      const via = points.length > 3 || labelWidth ? points.slice(1, -1) : [];
      return { via, label: labelWidth ? { x, y } : undefined };
    }),
  };
}

const mean = (values: number[]): number => values.reduce((sum, value) => sum + value, 0) / values.length;

/** One pass, in which a box goes as near as there is room to those that lead to it. Arrows pass behind boxes. */
function inColumns(sizes: Size[], arrows: Arrow[], columns: number[]): Arrangement {
  const boxes = sizes.map(({ width, height }): Box => ({ x: 0, y: 0, width, height }));
  const arriving = Map.groupBy(arrows, ({ to }) => to);
  const members = Map.groupBy(columns.keys(), (box) => columns[box]!);
  let x = 0;
  for (const [column, indexes] of [...members].sort(([a], [b]) => a - b)) {
    const wishes = indexes.map((index) => {
      const sources = (arriving.get(index) ?? []).filter(({ from }) => columns[from]! < column);
      const middles = sources.map(({ from }) => boxes[from]!.y + boxes[from]!.height / 2);
      const box = boxes[index]!;
      return { box, y: (sources.length > 0 ? mean(middles) : 0) - box.height / 2 };
    });
    let bottom = -Infinity;
    let right = x;
    for (const { box, y } of wishes.sort((a, b) => a.y - b.y)) {
      Object.assign(box, { x, y: Math.max(y, bottom) });
      bottom = box.y + box.height + rowGap;
      right = Math.max(right, x + box.width);
    }
    const drift = mean(wishes.map(({ box, y }) => box.y - y));
    for (const { box } of wishes) box.y -= drift;
    x = right + columnGap * 2;
  }
  return { boxes, routes: arrows.map(() => ({ via: [] })) };
}

/** Places boxes from left to right so that none overlap. */
export function arrange(sizes: Size[], arrows: Arrow[]): Arrangement {
  const columns = columnsOf(sizes.length, arrows);
  const crossed = arrows.reduce((sum, { from, to }) => sum + Math.abs(columns[to]! - columns[from]!), 0);
  return sizes.length + crossed <= dagreLimit ? withDagre(sizes, arrows) : inColumns(sizes, arrows, columns);
}
