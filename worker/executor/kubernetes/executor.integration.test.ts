import { readFileSync, writeFileSync } from "node:fs";
import { beforeAll, describe, expect, test } from "vitest";
import { installedVersion } from "../../cli/version.ts";
import { useCluster } from "../../operators/kubernetes/test-support/cluster.ts";
import { eventually, type Run, useInstallation } from "../../test-support/installation.ts";

const SECRET = "correct horse battery";
const cluster = useCluster();
const millrace = useInstallation({ worker: false });
const podOf = (dagId: string, index = 0) => cluster.kubelet.withLabel("dag_id", dagId)[index]!;
const isGone = (dagId: string) =>
  eventually(async () => expect(await cluster.pods(`dag_id=${dagId}`)).toEqual([]));

const lostTries = (dagId: string) =>
  millrace.value(
    "select sum(lost_tries)::int from millrace_engine.task_instances join millrace_engine.runs using (run_key) where dag_id = $1",
    [dagId],
  );

function podWorker(queue: string, { leaseSeconds = 60, ...more }: Record<string, any> = {}) {
  const podTemplateFile = millrace.path("pod.yaml");
  const kubernetes = {
    configFile: cluster.adminConfig,
    podTemplateFile,
    startTimeoutSeconds: 60,
    version: installedVersion(),
    ...more,
  };
  return { executors: ["kubernetes" as const], queues: [queue], slots: 8, leaseSeconds, kubernetes };
}

/** Starts one of the DAGs whose task waits, and returns once it does. */
async function waiting(dagId: string): Promise<Run & { isAlive(): boolean }> {
  const run = await millrace.trigger(dagId);
  const pid = await eventually(
    async () => /^pid (\d+)$/m.exec((await millrace.log(run, "waits")).join("\n"))![1],
  );
  function isAlive() {
    try {
      return !readFileSync(`/proc/${pid}/stat`, "utf8").includes(") Z");
    } catch {
      return false;
    }
  }
  return { ...run, isAlive };
}

beforeAll(async () => {
  process.env.MILLRACE_VAR_API_TOKEN = SECRET;
  cluster.kubelet.workingFolder = millrace.projectFolder;
  writeFileSync(
    millrace.path("pod.yaml"),
    "spec:\n  containers:\n    - { name: base, image: project, env: [{ name: WHERE, value: pod }] }\n",
  );
  millrace.write("data/big.txt", "x".repeat(3_000_000));
  await millrace.define(`
    import { setTimeout as sleep } from "node:timers/promises";
    const executor = "kubernetes";
    const until = async (name) => { while (!fs.existsSync("${millrace.projectFolder}/" + name)) await sleep(50); };
    dag("mixed", { files: ["data/*"] }, () => {
      const first = task("first", () => process.env.WHERE ?? "worker")();
      const inPod = task("in_pod", async (before) => {
        const token = await context().variable("api_token");
        console.log("token", token);
        await context().xcomPush("names", Object.keys(process.env));
        return { before, here: process.env.WHERE, size: fs.statSync("data/big.txt").size, token };
      }, { executor, executorConfig: { image: "bigger", resources: { limits: { memory: "2Gi" } },
        podOverride: { metadata: { labels: { team: "data" } } } } })(first);
      task("last", ({ token, ...rest }) => ({ ...rest, tokenLength: token.length }))(inPod);
    });
    dag("limited", {}, () => { bash.map("item", [1, 2], () => ({ command: "true", executor, maxActiveTisPerDag: 1 })); });
    dag("failing", { defaults: { executor } }, () => {
      task("exits", () => process.exit(7))();
      task("slow", () => until("never"), { executionTimeout: { seconds: 1 } })();
      bash("misspelt", { command: "true", executorConfig: { podOverride: { spec: { nodeSelectr: {} } } } });
      bash("greedy", { command: "true", executorConfig: { podOverride: { spec: { containers: [{ name: "base", env: [{ name: "MILLRACE_SECRET_KEY", value: "k" }] }] } } } });
    });
    dag("unstarted", { defaults: { executor, queue: "hasty" } }, () => {
      bash("no_image", { command: "true", executorConfig: { image: "missing" } });
      bash("no_node", { command: "true", executorConfig: { podOverride: { spec: { nodeSelector: { gpu: "yes" } } } } });
    });
    dag("outdated", {}, () => { bash("outdated", { command: "true", executor, queue: "newer" }); });
    for (const [id, queue] of [["cancelled"], ["vanishes"], ["evicted"], ["cut"], ["cut_off", "brief"], ["orphaned", "doomed"]]) {
      dag(id, {}, () => {
        task("waits", async () => {
          console.log("pid " + process.pid);
          await until(id);
          for (let line = 0; line < 6000; line++) console.log(line + " " + "x".repeat(1000));
        }, { executor, queue })();
      });
    }
  `);
  await Promise.all([millrace.startWorker(), millrace.startWorker(podWorker("default"))]);
});

describe.concurrent("the Kubernetes executor", { timeout: 90_000 }, () => {
  test("runs a task in a pod between two on a worker, with its files, secrets and masking", async () => {
    const run = await millrace.run("mixed");
    expect(await millrace.errors(run)).toEqual({});
    const results = await millrace.results(run);
    expect(results.last).toEqual({
      before: "worker",
      here: "pod",
      size: 3_000_000,
      tokenLength: SECRET.length,
    });
    const { manifest, containers } = podOf("mixed");
    expect(await millrace.log(run, "in_pod")).toEqual([
      `[millrace] Running in the pod default/${manifest.metadata.name}, on stand-in`,
      "token ***",
    ]);
    expect(manifest).toMatchObject({
      metadata: { labels: { team: "data" } },
      spec: {
        automountServiceAccountToken: false,
        containers: [{ image: "bigger", resources: { limits: { memory: "2Gi" } } }],
      },
    });
    const { in_pod: names } = await millrace.byTask(run, "value", "xcoms", "key = 'names'");
    expect(JSON.stringify([results, manifest, names])).not.toMatch(
      /correct horse|DATABASE_URL|SECRET_KEY|postgres:/,
    );
    expect(containers[0]!.lines).toEqual([]);
    await isGone("mixed");
  });

  test("keeps limits", async () => {
    const run = await millrace.run("limited");
    expect(run.state).toBe("success");
    const overlap =
      "select max(start_date) < min(end_date) from millrace.task_instances where dag_id = 'limited'";
    expect(await millrace.value(overlap)).toBe(false);
  });

  test("fails a try with the cause", async () => {
    expect(await millrace.errors(await millrace.run("failing"))).toEqual({
      exits: "The task's process exited with code 7 before the task had ended",
      slow: "The task ran past its executionTimeout of 1 s",
      misspelt: expect.stringContaining('unknown field "spec.nodeSelectr"'),
      greedy: expect.stringContaining("must not be given MILLRACE_SECRET_KEY"),
    });
    expect(await lostTries("failing")).toBe(0);
    await isGone("failing");
  });

  test("fails a try whose pod never starts, or has another version", async () => {
    await millrace.startWorker(podWorker("hasty", { startTimeoutSeconds: 3 }));
    await millrace.startWorker(podWorker("newer", { version: "99.0.0" }));
    const [unstarted, outdated] = await Promise.all([millrace.run("unstarted"), millrace.run("outdated")]);
    expect(await millrace.errors(unstarted)).toEqual({
      no_image: expect.stringContaining("did not start within 3 s: ImagePullBackOff"),
      no_node: expect.stringContaining("Unschedulable"),
    });
    expect((await millrace.errors(outdated)).outdated).toContain("but the worker has 99.0.0");
    await isGone("unstarted");
  });

  test("a worker that may not use the cluster says so, and doesn't start", async () => {
    const configFile = cluster.configFor(cluster.tokens.nobody);
    await expect(millrace.startWorker(podWorker("none", { configFile }))).rejects.toThrow(
      'cannot list resource "pods"',
    );
  });

  test("kills a cancelled task, and deletes its pod", async () => {
    const run = await waiting("cancelled");
    await millrace.rows("select millrace.cancel_run($1, $2)", [run.dagId, run.runId]);
    await isGone("cancelled");
    expect(run.isAlive()).toBe(false);
  });

  test("fails a try whose pod is deleted or evicted", async () => {
    const [vanishes, evicted] = await Promise.all([waiting("vanishes"), waiting("evicted")]);
    const path = `/api/v1/namespaces/default/pods/${podOf("vanishes").manifest.metadata.name}`;
    await cluster.hook.request(path, { method: "DELETE", query: { gracePeriodSeconds: "0" } });
    podOf("evicted").failure = { reason: "Evicted", message: "The node was low on resource: memory." };
    podOf("evicted").stop(0);
    await Promise.all([millrace.ended(vanishes), millrace.ended(evicted)]);
    expect((await millrace.errors(vanishes)).waits).toContain("has vanished");
    expect((await millrace.errors(evicted)).waits).toContain("Evicted: The node was low");
    expect([await lostTries("vanishes"), await lostTries("evicted")]).toEqual([1, 1]);
  });

  test("loses and repeats nothing when its connection breaks, though the task writes on", async () => {
    const run = await waiting("cut");
    cluster.kubelet.cutStreams(podOf("cut"));
    writeFileSync(millrace.path("cut"), "");
    expect(await millrace.ended(run)).toBe("success");
    const numbers = (await millrace.log(run, "waits")).slice(2).map((line) => parseInt(line));
    expect(numbers).toEqual(Array.from({ length: 6000 }, (_, line) => line));
  });
});

describe.concurrent("a pod that loses its worker", { timeout: 90_000 }, () => {
  test("has killed its task by the time that the try fails", async () => {
    await millrace.startWorker(podWorker("brief", { leaseSeconds: 5 }));
    const run = await waiting("cut_off");
    cluster.kubelet.cutOff.add(podOf("cut_off"));
    cluster.kubelet.cutStreams(podOf("cut_off"));
    expect(await millrace.ended(run)).toBe("failed");
    expect(run.isAlive()).toBe(false);
    expect((await millrace.errors(run)).waits).toMatch(/could not stay in touch|exited with code 1/);
  });

  test("stops by itself when the worker dies, and is swept by another, unlike a stranger's", async () => {
    const labels = { "millrace-installation": "another", "millrace-attempt": "999999" };
    const spec = { nodeSelector: { never: "runs" }, containers: [{ name: "base", image: "project" }] };
    await cluster.hook.createPod({ metadata: { labels }, spec }, { name: "stranger", namespace: "default" });
    const worker = await millrace.spawnWorker(podWorker("doomed", { leaseSeconds: 5 }));
    const run = await waiting("orphaned");
    worker.kill("SIGKILL");
    expect(await millrace.ended(run)).toBe("failed");
    expect(run.isAlive()).toBe(false);
    await millrace.startWorker(podWorker("sweeper"));
    await isGone("orphaned");
    expect(await cluster.pods("millrace-installation=another")).toHaveLength(1);
  });
});
