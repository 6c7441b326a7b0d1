import { arrange, type Arrow, type Box, columnGap, type Point, type Size } from "./arrange.ts";

/** All that the layout depends on. A node that is another's parent is a frame around it. */
export interface Shape {
  nodeSize: Size;
  nodes: { id: string; parentId?: string | null }[];
  edges: { from: string; to: string; label?: string | null }[];
}

export interface Route {
  /** Its position among the edges. */
  edge: number;
  /** The corners of the line, which is drawn rounded. */
  points: Point[];
  label: Point;
}

export interface Layout extends Size {
  /** A frame comes before what is in it. */
  boxes: Map<string, Box>;
  frames: Set<string>;
  routes: Route[];
}

const padding = 12;
const frameTitle = 32;

export function boundsOf(boxes: Iterable<Point & Partial<Size>>): Box {
  let [left, top, right, bottom] = [Infinity, Infinity, -Infinity, -Infinity];
  for (const { x, y, width = 0, height = 0 } of boxes) {
    [left, top] = [Math.min(left, x), Math.min(top, y)];
    [right, bottom] = [Math.max(right, x + width), Math.max(bottom, y + height)];
  }
  return left > right
    ? { x: 0, y: 0, width: 0, height: 0 }
    : { x: left, y: top, width: right - left, height: bottom - top };
}

/** Wide enough for the text at the graph's font size. Measuring thousands of labels would be slow. */
export function textWidth(text: string): number {
  return (text.length + (text.match(/[\u1100-\uffff]/g)?.length ?? 0)) * 7;
}

/** Arranges each frame by itself, from the inside out. An edge belongs to the smallest frame that holds both ends. */
export function layOut({ nodeSize, nodes, edges }: Shape): Layout {
  const parents = new Map(nodes.map(({ id, parentId }) => [id, parentId ?? null]));
  const children = Map.groupBy(parents.keys(), (id) => parents.get(id) ?? null);
  const lineage = (id: string | null): string[] => (id === null ? [] : [...lineage(parents.get(id)!), id]);
  const crossings = edges.flatMap(({ from, to, label }, edge) => {
    if (!parents.has(from) || !parents.has(to)) return [];
    const [source, target] = [lineage(from), lineage(to)];
    const depth = source.findIndex((id, level) => id !== target[level]);
    const [leaves, enters] = [source[depth], target[depth]];
    if (leaves === undefined || enters === undefined) return [];
    return { edge, from, to, leaves, enters, frame: source[depth - 1] ?? null, label };
  });
  const crossingsIn = Map.groupBy(crossings, ({ frame }) => frame);
  const boxes = new Map<string, Box>();
  const routes: Route[] = [];

  function measure(frame: string | null): Size & { place: (corner: Point) => void } {
    const ids = children.get(frame) ?? [];
    const positions = new Map(ids.map((id, position) => [id, position]));
    const inner = ids.map((id) => (children.has(id) ? measure(id) : undefined));
    const arrows = new Map<number, Arrow>();
    const own = (crossingsIn.get(frame) ?? []).map((crossing) => {
      const [from, to] = [positions.get(crossing.leaves)!, positions.get(crossing.enters)!];
      const key = from * ids.length + to;
      const labelWidth = Math.min(textWidth(crossing.label ?? ""), nodeSize.width);
      arrows.set(key, { from, to, labelWidth: Math.max(labelWidth, arrows.get(key)?.labelWidth ?? 0) });
      return { ...crossing, key };
    });
    const sizes = inner.map((size) => size ?? nodeSize);
    const arranged = arrange(sizes, [...arrows.values()]);
    const ways = new Map([...arrows.keys()].map((key, position) => [key, arranged.routes[position]!]));
    const bounds = boundsOf([...arranged.boxes, ...arranged.routes.flatMap(({ via }) => via)]);
    const top = frame === null ? padding : frameTitle;

    function place(corner: Point): void {
      const moved = <Spot extends Point>(spot: Spot): Spot => ({
        ...spot,
        x: spot.x - bounds.x + corner.x + padding,
        y: spot.y - bounds.y + corner.y + top,
      });
      ids.forEach((id, position) => {
        boxes.set(id, moved(arranged.boxes[position]!));
        inner[position]?.place(boxes.get(id)!);
      });
      for (const { edge, from, to, leaves, enters, key } of own) {
        const { via, label } = ways.get(key)!;
        const [start, end] = [exitOf(boxes.get(from)!), entryOf(boxes.get(to)!)];
        const out = { x: exitOf(boxes.get(leaves)!).x + columnGap / 2, y: start.y };
        const back = { x: boxes.get(enters)!.x - columnGap / 2, y: end.y };
        const middle = { x: (out.x + back.x) / 2, y: (out.y + back.y) / 2 };
        routes.push({
          edge,
          points: [start, out, ...via.map(moved), back, end],
          label: label ? moved(label) : middle,
        });
      }
    }
    return { width: bounds.width + padding * 2, height: bounds.height + top + padding, place };
  }

  const { width, height, place } = measure(null);
  place({ x: 0, y: 0 });
  return { width, height, boxes, routes, frames: new Set([...children.keys()].filter((id) => id !== null)) };
}

const entryOf = ({ x, y, height }: Box): Point => ({ x, y: y + height / 2 });
const exitOf = ({ x, y, width, height }: Box): Point => ({ x: x + width, y: y + height / 2 });

export function overlap(a: Box, b: Box): boolean {
  return a.x <= b.x + b.width && b.x <= a.x + a.width && a.y <= b.y + b.height && b.y <= a.y + a.height;
}
