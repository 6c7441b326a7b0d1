// Which cluster to talk to, and as whom. The vendor's client reads kubeconfigs and runs their credential plugins.
import type { RequestOptions } from "node:https";
import type { KubeConfig } from "@kubernetes/client-node";
import { importPeer } from "../../index.ts";

/** With none of the first three, the cluster is the one that kubectl would use, or else the one that this runs in. */
export interface ClusterSettings {
  inCluster?: boolean;
  configFile?: string;
  /** A kubeconfig's text. */
  config?: string;
  clusterContext?: string;
  namespace?: string;
  disableVerifySsl?: boolean;
}

export interface Cluster {
  server: string;
  namespace: string;
  /** Fresh each time, since tokens expire. */
  credentials(): Promise<RequestOptions>;
}

function load(config: KubeConfig, settings: ClusterSettings): void {
  if ([settings.inCluster, settings.configFile, settings.config].filter(Boolean).length > 1)
    throw new Error("give only one of in_cluster, kube_config_path and kube_config");
  if (settings.configFile) return config.loadFromFile(settings.configFile);
  if (settings.config) return config.loadFromString(settings.config);
  if (!settings.inCluster) return config.loadFromDefault();
  if (!process.env.KUBERNETES_SERVICE_HOST) throw new Error("in_cluster is set, but this is not a pod");
  config.loadFromCluster();
}

export async function findCluster(settings: ClusterSettings, subject: string): Promise<Cluster> {
  const client = await importPeer("@kubernetes/client-node", () => import("@kubernetes/client-node"));
  const config = new client.KubeConfig();
  try {
    load(config, settings);
  } catch (error) {
    // A YAML error goes on to quote the lines around it, which may hold a token.
    const [problem] = (error as Error).message.split("\n");
    // eslint-disable-next-line preserve-caught-error
    throw new Error(`${subject} has no usable kubeconfig: ${problem}`);
  }
  if (settings.clusterContext) config.setCurrentContext(settings.clusterContext);
  const cluster = config.getCurrentCluster();
  if (!cluster) {
    const known = config.getContexts().map(({ name }) => name);
    throw new Error(
      `${subject} has no context "${config.getCurrentContext()}". It has: ${known.join(", ")}.`,
    );
  }
  if (settings.disableVerifySsl) Object.assign(cluster, { skipTLSVerify: true });
  return {
    server: cluster.server.replace(/\/$/, ""),
    namespace:
      settings.namespace ?? config.getContextObject(config.getCurrentContext())?.namespace ?? "default",
    async credentials() {
      const options: RequestOptions = {};
      await config.applyToHTTPSOptions(options);
      return options;
    },
  };
}
