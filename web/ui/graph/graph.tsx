import { ActionIcon, Group, Select, useComputedColorScheme } from "@mantine/core";
import { Maximize, Minus, Plus, Search } from "lucide-react";
import {
  type KeyboardEvent,
  type ReactNode,
  type SyntheticEvent,
  useEffect,
  useEffectEvent,
  useMemo,
  useRef,
  useState,
} from "react";
import type { Box, Point } from "./arrange.ts";
import classes from "./graph.module.css";
import { layOut, overlap, type Shape, textWidth } from "./layout.ts";
import { useT } from "./messages.ts";
import type { GraphEdge, GraphNode } from "./model.ts";
import { Node } from "./node.tsx";
import { paintBlocks, paintEdges } from "./paint.ts";
import { useViewport } from "./use-viewport.ts";

export type { GraphNode };

interface Props {
  label: string;
  /** Neither list has to keep its identity: the layout is redone only when the shape changes. Cycles are fine. */
  nodes: GraphNode[];
  edges: GraphEdge[];
  /** The node to start at, if the whole graph is too large to read. */
  startAt?: string;
  /** The node that the page is about. It gets a ring. */
  currentId?: string;
  onToggle?: (groupId: string) => void;
  /** More controls, beside the search. */
  tools?: ReactNode;
  height?: string | number;
}

/** Beyond this many nodes, only those in view are elements. If that is still more, and too small to read, they are painted. */
const mostElements = 250;
const readableScale = 0.62;
const middleOf = ({ x, y, width, height }: Box): Point => ({ x: x + width / 2, y: y + height / 2 });
const nodeAt = ({ target }: SyntheticEvent): string | undefined =>
  (target as Element).closest<HTMLElement>("[data-node]")?.dataset.node;

function shapeOf(nodes: GraphNode[], edges: GraphEdge[]): Shape {
  const widest = nodes.reduce(
    (most, { label, icon }) => Math.max(most, textWidth(label) + (icon ? 16 : 0)),
    0,
  );
  return {
    nodeSize: { width: Math.min(Math.max(widest + 44, 136), 260), height: 44 },
    nodes: nodes.map(({ id, parentId }) => ({ id, parentId })),
    edges: edges.map(({ from, to, label }) => ({ from, to, label })),
  };
}

/** A directed graph, laid out from left to right, to pan, zoom and search. Load it only where it is shown. */
export function Graph(props: Props): ReactNode {
  const { label, nodes, edges, startAt, currentId, onToggle, tools, height } = props;
  const t = useT();
  const scheme = useComputedColorScheme();
  const windowRef = useRef<HTMLDivElement>(null);
  const worldRef = useRef<HTMLDivElement>(null);
  const edgesRef = useRef<HTMLCanvasElement>(null);
  const litRef = useRef<HTMLCanvasElement>(null);
  const blocksRef = useRef<HTMLCanvasElement>(null);
  const [view, viewport] = useViewport(windowRef, worldRef);
  const [found, setFound] = useState<string | null>(null);
  const [pointedAt, setPointedAt] = useState<string>();
  const toggled = useRef<string>(undefined);

  const shape = useMemo(() => JSON.stringify(shapeOf(nodes, edges)), [nodes, edges]);
  const layout = useMemo(() => layOut(JSON.parse(shape) as Shape), [shape]);
  const byId = useMemo(() => new Map(nodes.map((node) => [node.id, node])), [nodes]);
  const arriving = useMemo(() => Map.groupBy(edges, ({ to }) => to), [edges]);
  const choices = useMemo(() => [...byId].map(([value, node]) => ({ value, label: node.label })), [byId]);
  const shown = useMemo(
    () =>
      [...layout.boxes]
        .filter(([, box]) => view && (layout.boxes.size <= mostElements || overlap(box, view)))
        .map(([id]) => byId.get(id)!),
    [layout, view, byId],
  );
  const isFar = shown.length > mostElements && view !== undefined && view.scale < readableScale;
  const litId = pointedAt ?? found;

  function wholeScale(): number {
    const { width, height } = viewport.size();
    return Math.min(1, (width - 24) / layout.width, (height - 24) / layout.height);
  }
  const showAll = (): void => viewport.centreOn({ x: layout.width / 2, y: layout.height / 2 }, wholeScale());

  const frame = useEffectEvent(() => {
    const first = (): Box => [...layout.boxes.values()].reduce((a, b) => (b.x < a.x ? b : a));
    if (wholeScale() >= readableScale) return showAll();
    const { x, y } = middleOf(layout.boxes.get(toggled.current ?? startAt ?? currentId ?? "") ?? first());
    const size = viewport.size();
    // As near to the node as leaves no empty space at one side.
    const within = (wish: number, length: number, sight: number): number =>
      length < sight ? length / 2 : Math.min(Math.max(wish, sight / 2), length - sight / 2);
    const scale = 0.85;
    viewport.centreOn(
      { x: within(x, layout.width, size.width / scale), y: within(y, layout.height, size.height / scale) },
      scale,
    );
  });
  useEffect(() => frame(), [layout]);

  const isDashed = useEffectEvent((edge: number) => edges[edge]?.isDashed);
  const touches = useEffectEvent((edge: number) => edges[edge]?.from === litId || edges[edge]?.to === litId);
  useEffect(() => {
    if (view) paintEdges(edgesRef.current!, view, layout.routes, (edge) => isDashed(edge));
  }, [view, layout, scheme]);
  useEffect(() => {
    if (!view || !litRef.current) return;
    const lit = layout.routes.filter(({ edge }) => touches(edge));
    paintEdges(litRef.current, view, lit, (edge) => isDashed(edge));
  }, [view, layout, scheme, litId]);
  useEffect(() => {
    if (view && blocksRef.current) paintBlocks(blocksRef.current, view, layout, shown);
  }, [view, layout, scheme, shown]);

  function find(id: string | null): void {
    setFound(id);
    if (id !== null) viewport.centreOn(middleOf(layout.boxes.get(id)!), 1);
  }

  function follow(event: SyntheticEvent): void {
    const id = nodeAt(event);
    const box = layout.boxes.get(id ?? "");
    setPointedAt(id);
    if (box && !viewport.isInSight(box)) viewport.centreOn(middleOf(box));
  }

  function steer(event: KeyboardEvent): void {
    const act = {
      ArrowLeft: () => viewport.moveBy(120, 0),
      ArrowRight: () => viewport.moveBy(-120, 0),
      ArrowUp: () => viewport.moveBy(0, 120),
      ArrowDown: () => viewport.moveBy(0, -120),
      "+": () => viewport.zoomBy(1.4),
      "-": () => viewport.zoomBy(1 / 1.4),
    }[event.key];
    if (!act || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    act();
  }

  function describe(id: string): string | undefined {
    const names = arriving.get(id)?.slice(0, 20);
    return names && t("after", { names: names.map(({ from }) => byId.get(from)?.label).join(", ") });
  }

  const overView = view && { left: view.x, top: view.y, width: view.width, height: view.height };
  return (
    <div className={classes.graph} style={{ height }}>
      <Group className={classes.tools} gap="xs">
        <Select
          size="xs"
          searchable
          clearable
          limit={50}
          aria-label={t("find")}
          placeholder={t("find")}
          nothingFoundMessage={t("notFound")}
          leftSection={<Search size={13} />}
          data={choices}
          value={found}
          onChange={find}
        />
        {tools}
        <ActionIcon.Group ml="auto">
          <Tool label={t("zoomOut")} onClick={() => viewport.zoomBy(1 / 1.4)} icon={<Minus size={14} />} />
          <Tool label={t("zoomIn")} onClick={() => viewport.zoomBy(1.4)} icon={<Plus size={14} />} />
          <Tool label={t("fit")} onClick={showAll} icon={<Maximize size={14} />} />
        </ActionIcon.Group>
      </Group>
      {/* eslint-disable jsx-a11y-x/no-noninteractive-element-interactions, jsx-a11y-x/no-noninteractive-tabindex -- It scrolls by key, as any scrolling region does. */}
      <div
        ref={windowRef}
        className={classes.window}
        role="group"
        aria-label={`${label}. ${t("keys")}`}
        tabIndex={0}
        onKeyDown={steer}
        onFocus={follow}
        onPointerOver={(event) => event.buttons || setPointedAt(nodeAt(event))}
        onPointerLeave={() => setPointedAt(undefined)}
      >
        <div ref={worldRef} className={classes.world}>
          <canvas ref={edgesRef} className={classes.edges} style={overView} />
          {litId && <canvas ref={litRef} className={classes.lit} style={overView} />}
          {isFar ? (
            <canvas ref={blocksRef} style={overView} />
          ) : (
            <ul>
              {shown.map((node) => (
                <Node
                  key={node.id}
                  node={node}
                  box={layout.boxes.get(node.id)!}
                  isFrame={layout.frames.has(node.id)}
                  isCurrent={node.id === (found ?? currentId)}
                  description={describe(node.id)}
                  onToggle={(id) => onToggle?.((toggled.current = id))}
                />
              ))}
            </ul>
          )}
          {view &&
            !isFar &&
            layout.routes
              .filter(
                ({ edge, label: at }) => edges[edge]?.label && overlap({ ...at, width: 0, height: 0 }, view),
              )
              .map(({ edge, label: { x, y } }) => (
                <span key={edge} className={classes.label} style={{ left: x, top: y }}>
                  {edges[edge]?.label}
                </span>
              ))}
        </div>
      </div>
    </div>
  );
}

function Tool({ label, icon, onClick }: { label: string; icon: ReactNode; onClick: () => void }): ReactNode {
  return (
    <ActionIcon variant="default" size={30} aria-label={label} title={label} onClick={onClick}>
      {icon}
    </ActionIcon>
  );
}
