import { PassThrough } from "node:stream";
import { setImmediate as nextTurn } from "node:timers/promises";
import * as fc from "fast-check";
import { expect, test } from "vitest";
import { useInstallation } from "../../test-support/installation.ts";
import { Link } from "./link.ts";

const millrace = useInstallation({ scheduler: false });
const problems = () =>
  millrace.column("select problem || ' ' || subject from millrace.health where problem like 'unserved%'");

test("only a worker that has a task's executor claims it, and health says when there is none", async () => {
  await millrace.define(`dag("mixed", { defaults: { executor: "kubernetes" } }, () => {
    task("in_pod", () => 1)();
    task("here", () => 1, { executor: null })();
  });`);
  const run = await millrace.trigger("mixed");
  await millrace.reaches(run, { here: "success", in_pod: "queued" });
  expect(await problems()).toEqual(["unserved_executor default"]);
  await millrace.startWorker({ executors: ["kubernetes"], queues: ["other"] });
  expect(await problems()).toEqual(["unserved_executor default"]);
  await millrace.startWorker({ executors: ["kubernetes"], queues: ["default"] });
  expect(await millrace.ended(run)).toBe("success");
  const held = await millrace.rows("select task_id, executor from millrace.tasks order by 1");
  expect(held).toEqual([
    { task_id: "here", executor: "local" },
    { task_id: "in_pod", executor: "kubernetes" },
  ]);
});

test("a wrong executor or executorConfig is an error at load", async () => {
  const faults = {
    'executor: "KubernetesExecutor"': "executor must be one of local, kubernetes",
    'executorConfig: { image: "a" }': "would do nothing without",
    'executor: "kubernetes", executorConfig: { pod_override: {} }': 'In Millrace it is "podOverride"',
    'executor: "kubernetes", executorConfig: { resources: { limits: { cpu: variable("n") } } }':
      "resources.limits.cpu is fixed",
  };
  for (const [index, options] of Object.keys(faults).entries()) {
    millrace.write(
      `wrong${index}.ts`,
      `import { dag, task, variable } from "millrace";\ndag("w${index}", {}, () => { task("t", () => 1, { ${options} })(); });`,
    );
  }
  await millrace.load();
  expect(await millrace.column("select message from millrace.import_errors order by filename")).toEqual(
    Object.values(faults).map((fault) => expect.stringContaining(fault)),
  );
});

test("a link delivers each frame once and in order, wherever its connections break", async () => {
  const connection = fc.record({ frames: fc.nat(4), bytesThere: fc.nat(200), bytesBack: fc.nat(30) });
  const property = fc.asyncProperty(fc.array(connection), async (connections) => {
    const received: number[] = [];
    const sender = new Link<number, never>({ onFrame: () => undefined });
    const receiver = new Link<never, number>({ onFrame: (frame) => received.push(frame) });
    const breakingAfter = (left: number, to: PassThrough) => (line: string) => {
      to.write(line.slice(0, Math.max(0, left)));
      left -= line.length;
    };
    let sent = 0;
    for (const { frames, bytesThere, bytesBack } of [
      ...connections,
      { frames: 1, bytesThere: 1e9, bytesBack: 1e9 },
    ]) {
      const [there, back] = [new PassThrough(), new PassThrough()];
      receiver.attach(there, breakingAfter(bytesBack, back));
      sender.attach(back, breakingAfter(bytesThere, there));
      for (let count = 0; count < frames; count++) sender.send(sent++);
      for (let turn = 0; turn < 3; turn++) await nextTurn();
    }
    expect(received).toEqual(Array.from({ length: sent }, (_, index) => index));
    expect(sender.backlog).toBe(0);
  });
  await fc.assert(property, { seed: 6 });
});
