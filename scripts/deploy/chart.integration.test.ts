// The real helm, API server and controllers. The stand-in kubelet runs the chart's containers as local processes.
import { type ChildProcess, execFile, spawn } from "node:child_process";
import { randomBytes } from "node:crypto";
import { cpSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import { afterAll, beforeAll, expect, test } from "vitest";
import { serverPrograms, useCluster } from "../../worker/operators/kubernetes/test-support/cluster.ts";
import { eventually, useInstallation } from "../../worker/test-support/installation.ts";
import { freePort, fromConda } from "../../worker/test-support/programs.ts";

const CHART = join(import.meta.dirname, "chart");
const REQUIRED = ["--set=image=project:1", "--set=existingSecret=keys"];
const millrace = useInstallation({ scheduler: false, worker: false });
const cluster = useCluster();
const podsOf = (component: string) => cluster.kubelet.withLabel("app.kubernetes.io/component", component);
let controllers: ChildProcess;

async function helm(...args: string[]) {
  const program = join(await fromConda("kubernetes-helm", "4.2.0"), "helm");
  return promisify(execFile)(program, args, {
    env: { HOME: cluster.folder, KUBECONFIG: cluster.adminConfig },
  });
}

beforeAll(async () => {
  controllers = spawn(
    join(await serverPrograms(), "kube-controller-manager"),
    [
      `--kubeconfig=${cluster.adminConfig}`,
      "--controllers=job,deployment,replicaset",
      "--secure-port=0",
      "--leader-elect=false",
    ],
    { stdio: "ignore" },
  );
  cluster.kubelet.workingFolder = millrace.projectFolder;
  const stringData = { "database-url": millrace.url, "secret-key": randomBytes(32).toString("base64") };
  await cluster.create("namespaces/default/secrets", { metadata: { name: "keys" }, stringData });
  const labels = { "pod-security.kubernetes.io/enforce": "restricted" };
  await cluster.hook.request("/api/v1/namespaces/default", {
    method: "PATCH",
    body: { metadata: { labels } },
  });
});
afterAll(() => void controllers.kill("SIGKILL"));

test("the chart has no default image, password or key, and refuses a misspelt value", async () => {
  const install = (...args: string[]) => helm("install", "refused", CHART, ...args);
  await expect(install("--set=image=project:1")).rejects.toThrow("Set existingSecret");
  await expect(install("--set=existingSecret=keys")).rejects.toThrow("Set image");
  await expect(install(...REQUIRED, "--set=worker.slotts=2")).rejects.toThrow(/schema[^]*slotts/);
});

test.each([
  ["_pods.tpl", "livenessProbe", "livenesProbe", "--no-hooks"],
  ["migration.yaml", "backoffLimit", "backofLimit", "--timeout=20s"],
])("a misspelt field in %s would fail the install", async (file, right, wrong, flag) => {
  const copy = cluster.path(wrong);
  cpSync(CHART, copy, { recursive: true });
  writeFileSync(
    join(copy, "templates", file),
    readFileSync(join(CHART, "templates", file), "utf8").replace(right, wrong),
  );
  const noPods = ["scheduler", "worker", "webserver"].map((part) => `--set=${part}.replicas=0`);
  await expect(helm("install", wrong.toLowerCase(), copy, ...REQUIRED, ...noPods, flag)).rejects.toThrow(
    `${wrong}: field not declared in schema`,
  );
});

test("an install migrates, passes its probes and runs pods with the worker's own rights, and a worker drains", async () => {
  millrace.write(
    "both.ts",
    `import { bash, dag } from "millrace";
     import { kubernetesPod } from "millrace/kubernetes";
     const restricted = {
       securityContext: { runAsNonRoot: true, seccompProfile: { type: "RuntimeDefault" } },
       containerSecurityContext: { allowPrivilegeEscalation: false, capabilities: { drop: ["ALL"] } } };
     dag("parked", {}, () => {
       kubernetesPod("parked", { image: "busybox", cmds: ["sleep", "600"], deferAfter: { seconds: 0 }, ...restricted });
     });
     dag("both", {}, () => {
       kubernetesPod("operator", { image: "busybox", cmds: ["echo", "hello"], onFinishAction: "keep_pod", ...restricted });
       bash("in_pod", { executor: "kubernetes",
         command: "echo up; until [ -e ${millrace.path("go")} ]; do sleep 0.05; done; echo $WHERE$MILLRACE_DATABASE_URL" });
     });`,
  );
  const values = {
    baseUrl: "https://millrace.example.com",
    webserver: { port: await freePort() },
    worker: { queues: ["default"], tolerations: [{ key: "spot", operator: "Exists" }] },
    kubernetes: { enabled: true, pod: { env: [{ name: "WHERE", value: "pod" }] } },
    ingress: { enabled: true, className: "nginx", tlsSecret: "certificate" },
  };
  writeFileSync(cluster.path("values.json"), JSON.stringify(values));
  await helm(
    "install",
    "flows",
    CHART,
    ...REQUIRED,
    `--values=${cluster.path("values.json")}`,
    "--wait",
    "--timeout=120s",
  ).catch((error) => {
    const output = cluster.kubelet.pods.flatMap(({ containers }) =>
      containers[0]!.lines.map(({ text }) => text),
    );
    throw new Error(`${error.message}\n${output.join("\n")}`);
  });
  expect(podsOf("migration").map(({ status }) => status.phase)).toEqual(["Succeeded"]);
  for (const component of ["scheduler", "worker", "webserver"]) {
    const [container] = podsOf(component)[0]!.containers;
    expect(await container!.passes(container!.spec.livenessProbe)).toBe(true);
  }

  const parked = await eventually(() => millrace.trigger("parked"));
  await millrace.reaches(parked, { parked: "deferred" });
  await millrace.rows("select millrace.cancel_run($1, $2)", [parked.dagId, parked.runId]);
  await eventually(async () => expect(await cluster.pods("task_id=parked")).toEqual([]));

  const run = await millrace.trigger("both");
  await millrace.reaches(run, { operator: "success" });
  expect((await millrace.log(run, "operator")).at(-1)).toBe("hello");
  await eventually(async () => expect(await millrace.log(run, "in_pod")).toContain("up"));
  const [worker] = podsOf("worker");
  await cluster.hook.deletePod(worker!.manifest.metadata);
  await eventually(() =>
    expect(JSON.stringify(worker!.containers[0]!.lines)).toContain("Stopping once running tasks"),
  );
  writeFileSync(millrace.path("go"), "");
  expect(await millrace.ended(run)).toBe("success");
  expect(await millrace.results(run)).toEqual({ in_pod: "pod" });
  await eventually(() => expect(worker!.status.phase).toBe("Succeeded"));
});
