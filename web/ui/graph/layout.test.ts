import * as fc from "fast-check";
import { expect, test } from "vitest";
import { layOut, overlap } from "./layout.ts";

const nodeSize = { width: 140, height: 44 };

function expectTidy(nodes, edges) {
  const { boxes, routes, width, height } = layOut({ nodeSize, nodes, edges });
  const whole = { x: 0, y: 0, width, height };
  const faults: string[] = [];
  for (const [parentId, siblings] of Map.groupBy(nodes, (node: any) => node.parentId)) {
    const frame = boxes.get(parentId) ?? whole;
    siblings.forEach(({ id }, position) => {
      const box = boxes.get(id)!;
      const margins = [
        box.x - frame.x,
        box.y - frame.y,
        frame.x + frame.width - box.x - box.width,
        frame.y + frame.height - box.y - box.height,
      ];
      if (!margins.every((margin) => margin > 0)) faults.push(`${id} leaves its frame`);
      if (siblings.slice(0, position).some((other) => overlap(box, boxes.get(other.id)!)))
        faults.push(`${id} covers another`);
    });
  }
  for (const { edge, points } of routes) {
    const [from, to] = [boxes.get(edges[edge].from)!, boxes.get(edges[edge].to)!];
    const isJoined = points[0]!.x === from.x + from.width && points.at(-1)!.x === to.x;
    if (!isJoined || points.some(({ x, y }) => !Number.isFinite(x + y)))
      faults.push(`edge ${edge} is astray`);
  }
  expect(faults).toEqual([]);
  return { boxes, routes };
}

test("whatever the groups, cycles and repeated edges, nodes stay in their frames and apart", async () => {
  const parents = fc.array(fc.option(fc.nat(), { freq: 2 }), { minLength: 1, maxLength: 14, size: "max" });
  const pairs = fc.array(fc.tuple(fc.nat(), fc.nat(), fc.option(fc.constant("label"))), {
    maxLength: 25,
    size: "max",
  });
  const property = fc.property(parents, pairs, (picks, ends) => {
    const nodes = picks.map((pick, n) => ({
      id: `n${n}`,
      parentId: n > 0 && pick !== null ? `n${pick % n}` : null,
    }));
    const leaves = nodes.filter(({ id }) => !nodes.some(({ parentId }) => parentId === id));
    const leaf = (pick) => leaves[pick % leaves.length]!.id;
    const edges = ends.map(([from, to, label]) => ({ from: leaf(from), to: leaf(to), label }));
    expect(expectTidy(nodes, edges).routes).toHaveLength(edges.filter(({ from, to }) => from !== to).length);
  });
  await fc.assert(property, { seed: 1, numRuns: 50 });
});

test("in a graph of 1,000 nodes and 5,000 edges, every edge leads to the right", async () => {
  const nodes = Array.from({ length: 1000 }, (_, n) => ({ id: String(n), parentId: null }));
  const pair = fc.noBias(fc.tuple(fc.nat(999), fc.nat(999)).filter(([a, b]) => a < b));
  const pairs = await fc.sample(pair, { seed: 1, numRuns: 5000 });
  const edges = pairs.map(([from, to]) => ({ from: String(from), to: String(to) }));
  const { boxes, routes } = expectTidy(nodes, edges);
  expect(routes).toHaveLength(5000);
  expect(edges.filter(({ from, to }) => boxes.get(from)!.x + nodeSize.width >= boxes.get(to)!.x)).toEqual([]);
  expectTidy(nodes, [...edges, ...edges.slice(0, 50).map(({ from, to }) => ({ from: to, to: from }))]);
});
