import * as fc from "fast-check";
import { expect, onTestFinished, test, vi } from "vitest";
import { createServer } from "node:http";
import { once } from "node:events";
import type { AddressInfo } from "node:net";
import { KubernetesHook } from "./hook.ts";
import { describeTask, mergePods, uniquePodName } from "./manifest.ts";
import { copyLog } from "./pod-log.ts";

test("a log comes out whole and once, wherever its reads break off", async () => {
  const lines = fc.array(fc.record({ stepMs: fc.constantFrom(0, 1, 100, 700), text: fc.string() }));
  let copied = "";
  const write = vi.spyOn(process.stdout, "write").mockImplementation((data) => Boolean((copied += data)));
  onTestFinished(() => write.mockRestore());
  const property = fc.asyncProperty(
    lines,
    fc.array(fc.nat(400)),
    fc.integer({ min: 1, max: 90 }),
    async (log, breaks, size) => {
      let now = Date.parse("2024-03-01T00:00:00Z");
      const stamped = log.map(({ stepMs, text }) => ({ at: (now += stepMs), text }));
      const position = { time: "", count: 0, bytes: 0 };
      copied = "";
      for (const length of [...breaks, Infinity]) {
        async function* openLog(_pod: unknown, { sinceTime = "1970-01-01" }) {
          const reply = stamped
            .filter(({ at }) => at >= Date.parse(sinceTime))
            .map(({ at, text }) => `${new Date(at).toISOString().replace(/\.000Z|0+Z/, "Z")} ${text}\n`)
            .join("")
            .slice(0, length);
          for (let from = 0; from < reply.length; from += size)
            yield Buffer.from(reply.slice(from, from + size));
        }
        await copyLog(
          { openLog } as any,
          { name: "p", namespace: "n", container: "c" },
          position,
          true,
          AbortSignal.any([]),
        );
      }
      expect(copied).toBe(log.map(({ text }) => `${text}\n`).join(""));
    },
  );
  await fc.assert(property, { seed: 6, numRuns: 300 });
});

test("any ids give a name and labels that Kubernetes takes", async () => {
  const property = fc.property(
    fc.string({ unit: fc.constantFrom(..."aZ9-_. 日:"), maxLength: 250, size: "max" }),
    (id) => {
      expect(uniquePodName(id)).toMatch(/^[a-z0-9][a-z0-9-]{0,61}[a-z0-9]$/);
      const { labels } = describeTask({ dagId: id, runId: id, taskId: id, mapIndex: -1, tryNumber: 1 });
      expect(labels.dag_id).toMatch(/^([a-z0-9]([\w.-]{0,61}[a-z0-9])?)?$/i);
    },
  );
  await fc.assert(property, { seed: 6 });
});

test("pods merge by field and by name, but a command or a variable is replaced whole", () => {
  const pod = (container: object, tolerations: object[]) => ({
    spec: { containers: [{ name: "base", ...container }], tolerations },
  });
  const fromSecret = { name: "A", valueFrom: { secretKeyRef: { name: "s", key: "k" } } };
  expect(
    mergePods(
      pod({ image: "a", args: ["x", "y"], env: [{ name: "A", value: "1" }, { name: "B" }] }, [{ key: "k" }]),
      pod({ image: undefined, args: ["z"], env: [fromSecret] }, [{ key: "l" }]),
    ),
  ).toEqual(pod({ image: "a", args: ["z"], env: [fromSecret, { name: "B" }] }, [{ key: "k" }, { key: "l" }]));
});

test("a listing waits out a 429 and a broken connection, and pages to the end", async () => {
  const asked: (string | null)[] = [];
  const server = createServer((request, response) => {
    const next = new URL(request.url!, "http://api").searchParams.get("continue");
    asked.push(next);
    if (asked.length === 1)
      return void response.writeHead(429, { "retry-after": "0" }).end("Too many requests");
    if (asked.length === 3) return void response.destroy();
    response.end(JSON.stringify({ items: [next || "first"], metadata: { continue: next ? "" : "second" } }));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => server.close().closeAllConnections());
  const cluster = {
    server: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    "insecure-skip-tls-verify": true,
  };
  const contexts = [{ name: "t", context: { cluster: "t" } }];
  const config = JSON.stringify({ "current-context": "t", clusters: [{ name: "t", cluster }], contexts });
  const listed = [];
  for await (const pod of (await KubernetesHook.open({ config })).listPods("default", "")) listed.push(pod);
  expect(listed).toEqual(["first", "second"]);
  expect(asked).toEqual(["", "", "second", "second"]);
});

test("a broken kubeconfig is named, and not quoted", async () => {
  const opening = KubernetesHook.open({ config: "users:\n- token: hush\n  x: [" }, "The cluster");
  await expect(opening).rejects.toThrow(/^The cluster has no usable kubeconfig: (?![^]*hush)/);
});
