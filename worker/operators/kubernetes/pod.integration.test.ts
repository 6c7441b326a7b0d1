import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { beforeAll, describe, expect, test } from "vitest";
import { eventually, type Run, useInstallation } from "../../test-support/installation.ts";
import { freePort } from "../../test-support/programs.ts";
import { useCluster } from "./test-support/cluster.ts";

const HOSTILE = `"; touch x; echo " $(touch x) $(HOME) $$ ' or 1=1 --`;
const cluster = useCluster();
const millrace = useInstallation({ worker: false });
const ran = (taskId: string) => cluster.kubelet.withLabel("task_id", taskId);
const logs = (run: Run, taskId: string, line: string, tryNumber = 1) =>
  eventually(async () => expect(await millrace.log(run, taskId, tryNumber)).toContain(line));
const isGone = (taskId: string) =>
  eventually(async () => expect(await cluster.pods(`task_id=${taskId}`)).toEqual([]));
const release = (file: string) => writeFileSync(cluster.path(file), "");

beforeAll(async () => {
  const configs = {
    KUBERNETES_DEFAULT: cluster.adminConfig,
    STALE: cluster.configFor("an-expired-token"),
    NOBODY: cluster.configFor(cluster.tokens.nobody),
    DOWN: cluster.configFor(cluster.tokens.admin, { port: await freePort() }),
  };
  for (const [id, file] of Object.entries(configs)) {
    const extra = { kube_config: readFileSync(file, "utf8") };
    process.env[`MILLRACE_CONN_${id}`] = JSON.stringify({ conn_type: "kubernetes", extra });
  }
  await cluster.create("namespaces/default/secrets", {
    metadata: { name: "db" },
    stringData: { user: "loader" },
  });
  millrace.write(
    "pod.yaml",
    "spec:\n  containers:\n    - { name: job, image: templated, env: [{ name: A, value: a }, { name: B, value: b }] }\n",
  );
  await millrace.define(`
    import { kubernetesPod } from "millrace/kubernetes";
    const run = (id, script, options) => kubernetesPod(id, { image: "busybox", cmds: ["sh", "-c"], arguments: [script], ...options });
    const until = (file) => "until [ -e " + file + " ]; do sleep 0.05; done";
    const again = { retries: 1, retryDelay: { seconds: 0 } };
    dag("plain", { files: ["pod.yaml"] }, () => {
      run("xcom", \`echo {{ ds }}; echo '{"rows": 3}' > /airflow/xcom/return.json\`, {
        doXcomPush: true, name: "My Job!", containerResources: { limits: { memory: "1Gi" } } });
      run("values", "", { arguments: ['echo "$0"; echo "$V"; echo $WHO', "{{ params.v }}"], envVars: { V: "{{ params.v }}" },
        secrets: [{ deployType: "env", deployTarget: "WHO", secret: "db", key: "user" }] });
      run("templated", "echo $A$B", { image: undefined, podTemplateFile: "pod.yaml", envVars: { B: 2 } });
      run("skips", "exit 9", { skipOnExitCode: 9 });
    });
    dag("failing", {}, () => {
      run("exits", "exit 3", { onFinishAction: "delete_succeeded_pod", doXcomPush: true, ...again });
      run("no_image", "true", { image: "missing", startupTimeoutSeconds: 3, onFinishAction: "keep_pod" });
      run("no_node", "true", { nodeSelector: { gpu: "yes" }, startupTimeoutSeconds: 3 });
      run("misspelt", "true", { tolerations: [{ key: "a", efect: "NoSchedule" }] });
      run("not_json", "echo nope > /airflow/xcom/return.json", { doXcomPush: true });
      run("in_init", "true", { initContainers: [{ name: "i", image: "a", command: ["sh", "-c"], args: ["echo {{ params.v }}"] }] });
      run("in_script", "echo {{ params.v }}");
      for (const id of ["stale", "nobody", "down", "undefined"]) run(id, "true", { kubernetesConnId: id });
    });
    dag("killed", {}, () => { run("killed", "echo up; " + until("never")); });
    dag("deleted", {}, () => { run("deleted", "trap 'exit 0' TERM; echo up; " + until("never")); });
    dag("cut", {}, () => { run("cut", "seq 3; " + until("cut") + "; echo 4"); });
    dag("parked", {}, () => {
      run("parked", "echo up; " + until("never"), { deferAfter: { seconds: 0 }, pollInterval: { hours: 1 } });
    });
    dag("defers", {}, () => {
      run("defers", "seq 3; " + until("defers") + "; echo 4", { deferAfter: { seconds: 0.5 }, pollInterval: { seconds: 0.5 } });
    });
    dag("orphaned", { defaults: { queue: "doomed" } }, () => {
      run("reattaches", "echo up; " + until("go"), again);
      run("replaces", "echo up; " + until("go"), { ...again, reattachOnRestart: false });
    });
  `);
  await millrace.startWorker({ queues: ["default"], slots: 7 });
});

describe.concurrent("kubernetesPod", () => {
  test("runs a pod, takes its log, result and exit code, and deletes it", async () => {
    const run = await millrace.run("plain", { v: HOSTILE }, "2024-03-01");
    expect(await millrace.errors(run)).toEqual({});
    expect(await millrace.results(run)).toEqual({ xcom: { rows: 3 } });
    expect(await millrace.states(run)).toMatchObject({ skips: "skipped" });
    expect((await millrace.log(run, "xcom")).at(-1)).toBe("2024-03-01");
    expect((await millrace.log(run, "values")).slice(-3)).toEqual([HOSTILE, HOSTILE, "loader"]);
    expect(existsSync(cluster.path("x"))).toBe(false);
    expect((await millrace.log(run, "templated")).at(-1)).toBe("a2");
    const { metadata, spec } = ran("xcom")[0]!.manifest;
    expect(metadata).toMatchObject({
      name: expect.stringMatching(/^my-job-/),
      annotations: { run_id: run.runId },
    });
    expect(spec.containers[0].resources.limits).toEqual({ memory: "1Gi" });
    expect(await millrace.byTask(run, "value", "xcoms", "key = 'pod_name'")).toMatchObject({
      xcom: metadata.name,
    });
    await isGone("xcom");
  });

  test("names the cause of each failure", async () => {
    const run = await millrace.run("failing", { v: HOSTILE });
    expect(await millrace.errors(run)).toEqual({
      exits: expect.stringMatching(/exited with code 3\.$/),
      no_image: expect.stringContaining("did not start within 3 s: ImagePullBackOff"),
      no_node: expect.stringContaining("Unschedulable: 0/1 nodes"),
      misspelt: expect.stringContaining('unknown field "spec.tolerations[0].efect"'),
      not_json: "/airflow/xcom/return.json is not JSON.",
      in_init: expect.stringContaining("Pass it with env:"),
      in_script: expect.stringContaining("Pass it with envVars"),
      stale: 'Kubernetes (connection "stale") answered 401: Unauthorized',
      nobody: expect.stringMatching(/connection "nobody".*403.*cannot list resource "pods"/),
      down: expect.stringMatching(/connection "down".*could not reach.*ECONNREFUSED/),
      undefined: expect.stringContaining('"undefined" is not defined'),
    });
    expect((await millrace.log(run, "stale")).join()).not.toContain("an-expired-token");
    await Promise.all(["no_image", "no_node"].map(isGone));
    // Each try had a pod of its own, which is kept, and whose sidecar has ended.
    await eventually(async () =>
      expect((await cluster.pods("task_id=exits")).map(({ status }) => status.phase)).toEqual([
        "Failed",
        "Failed",
      ]),
    );
  });

  test("a killed task deletes its pod", async () => {
    const run = await millrace.trigger("killed");
    await logs(run, "killed", "up");
    await millrace.rows("select millrace.cancel_run($1, $2)", [run.dagId, run.runId]);
    await isGone("killed");
  });

  test("a task that is cancelled while deferred deletes its pod", async () => {
    const run = await millrace.trigger("parked");
    await millrace.reaches(run, { parked: "deferred" });
    expect(await cluster.pods("task_id=parked")).toHaveLength(1);
    await millrace.rows("select millrace.cancel_run($1, $2)", [run.dagId, run.runId]);
    await isGone("parked");
  });

  test("a pod that someone deletes fails the task, though its program exits with 0", async () => {
    const run = await millrace.trigger("deleted");
    await logs(run, "deleted", "up");
    await cluster.hook.deletePod(ran("deleted")[0]!.manifest.metadata);
    expect(await millrace.ended(run)).toBe("failed");
    expect((await millrace.errors(run)).deleted).toMatch(/was deleted/);
  });

  test.each(["cut", "defers"])("each line is logged once when the task is %s", async (id) => {
    const run = await millrace.trigger(id);
    await logs(run, id, "3");
    if (id === "cut") await eventually(() => expect(cluster.kubelet.cutStreams(ran(id)[0]!)).toBe(true));
    else await millrace.reaches(run, { defers: "deferred" });
    release(id);
    expect(await millrace.ended(run)).toBe("success");
    expect((await millrace.log(run, id)).filter((line) => /^\d$/.test(line))).toEqual(["1", "2", "3", "4"]);
    expect(ran(id)).toHaveLength(1);
  });

  test("after a worker's death a retry reattaches to the pod, or replaces it if told to", async () => {
    const worker = await millrace.spawnWorker({ queues: ["doomed"], leaseSeconds: 4 });
    const run = await millrace.trigger("orphaned");
    await Promise.all(["reattaches", "replaces"].map((id) => logs(run, id, "up")));
    worker.kill("SIGKILL");
    await millrace.startWorker({ queues: ["doomed"], leaseSeconds: 4 });
    await Promise.all(["reattaches", "replaces"].map((id) => logs(run, id, "up", 2)));
    expect(ran("replaces").map(({ isRunning }) => isRunning)).toEqual([false, true]);
    release("go");
    expect(await millrace.ended(run)).toBe("success");
    expect(ran("reattaches")).toHaveLength(1);
  });
});
