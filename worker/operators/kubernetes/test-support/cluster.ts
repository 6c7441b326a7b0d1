// A real kube-apiserver and etcd on the loopback interface, with a stand-in for the one node.
import { generateKeyPairSync, randomUUID } from "node:crypto";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, beforeAll } from "vitest";
import { eventually } from "../../../test-support/installation.ts";
import { freePort, fromConda, type Server, startServer } from "../../../test-support/programs.ts";
import { KubernetesHook } from "../hook.ts";
import { Kubelet } from "./kubelet.ts";

export const serverPrograms = () => fromConda("kubernetes-server", "1.34.3");

export class TestCluster {
  readonly folder = mkdtempSync(join(tmpdir(), "cluster-"));
  /** A user who may do everything, and one who may do nothing. */
  readonly tokens = { admin: randomUUID(), nobody: randomUUID() };
  hook!: KubernetesHook;
  kubelet!: Kubelet;
  port!: number;
  adminConfig!: string;
  readonly #servers: Server[] = [];

  path(name: string) {
    return join(this.folder, name);
  }

  /** Writes a kubeconfig for this cluster alone, and returns its path. */
  configFor(token: string, { port = this.port, namespace = "default" } = {}) {
    const cluster = {
      server: `https://127.0.0.1:${port}`,
      "certificate-authority": this.path("apiserver.crt"),
    };
    const config = {
      apiVersion: "v1",
      kind: "Config",
      "current-context": "test",
      clusters: [{ name: "test", cluster }],
      users: [{ name: "test", user: { token } }],
      contexts: [{ name: "test", context: { cluster: "test", user: "test", namespace } }],
    };
    const file = this.path(`${randomUUID()}.json`);
    writeFileSync(file, JSON.stringify(config), { mode: 0o600 });
    return file;
  }

  async open() {
    // Whatever is not given a cluster finds none, and not this machine's.
    process.env.KUBECONFIG = this.path("no-such-kubeconfig");
    const [etcdFolder, programs] = [await fromConda("etcd", "3.4.16"), await serverPrograms()];
    const peer = `http://127.0.0.1:${await freePort()}`;
    const etcd = await startServer(join(etcdFolder, "etcd"), (port) => [
      `--data-dir=${this.path("etcd")}`,
      `--listen-client-urls=http://127.0.0.1:${port}`,
      `--advertise-client-urls=http://127.0.0.1:${port}`,
      `--listen-peer-urls=${peer}`,
      `--initial-advertise-peer-urls=${peer}`,
      `--initial-cluster=default=${peer}`,
      "--unsafe-no-fsync",
    ]);
    this.#servers.push(etcd);

    const key = this.path("accounts.key");
    const { privateKey } = generateKeyPairSync("ec", { namedCurve: "P-256" });
    writeFileSync(key, privateKey.export({ type: "sec1", format: "pem" }));
    writeFileSync(
      this.path("tokens"),
      `${this.tokens.admin},admin,1,system:masters\n${this.tokens.nobody},nobody,2\n`,
    );
    const api = await startServer(join(programs, "kube-apiserver"), (port) => [
      `--secure-port=${port}`,
      "--bind-address=127.0.0.1",
      "--advertise-address=127.0.0.1",
      "--endpoint-reconciler-type=none",
      `--etcd-servers=http://127.0.0.1:${etcd.port}`,
      `--cert-dir=${this.folder}`,
      `--token-auth-file=${this.path("tokens")}`,
      "--authorization-mode=RBAC",
      "--service-account-issuer=https://127.0.0.1",
      `--service-account-key-file=${key}`,
      `--service-account-signing-key-file=${key}`,
      "--service-cluster-ip-range=10.0.0.0/24",
      "--kubelet-preferred-address-types=InternalIP",
    ]);
    this.#servers.push(api);
    this.port = api.port;

    this.adminConfig = this.configFor(this.tokens.admin);
    await eventually(async () => {
      this.hook = await KubernetesHook.open({ configFile: this.adminConfig });
      await this.hook.request("/api/v1/namespaces/default");
    });
    await this.create("namespaces/default/serviceaccounts", { metadata: { name: "default" } });
    this.kubelet = new Kubelet(this);
    await this.kubelet.start();
  }

  create(path: string, body: object) {
    return this.hook.request<any>(`/api/v1/${path}`, { method: "POST", body });
  }

  async pods(labelSelector = ""): Promise<any[]> {
    return (await this.hook.request<any>("/api/v1/namespaces/default/pods", { query: { labelSelector } }))
      .items;
  }

  async close() {
    await this.kubelet?.stop();
    await Promise.all(this.#servers.map((server) => server.stop()));
    rmSync(this.folder, { recursive: true, force: true, maxRetries: 5 });
  }
}

/** Call it before `useInstallation`, so that workers stop while their cluster is still there. */
export function useCluster() {
  const cluster = new TestCluster();
  beforeAll(() => cluster.open(), 600_000);
  afterAll(() => cluster.close());
  return cluster;
}
