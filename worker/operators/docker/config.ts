import { splitWords } from "./containers/command-line.ts";
import { environmentEntries } from "./containers/environment.ts";
import { bytesOf, type DockerOptions } from "./options.ts";

function wordsOf(command: string | readonly string[] | undefined): readonly string[] | undefined {
  return typeof command === "string" ? splitWords(command) : command;
}

/** The body of the Engine API's call that creates a container. */
export function containerConfig(options: DockerOptions, labels: Record<string, string>): object {
  const environment = environmentEntries({ ...options.environment, ...options.privateEnvironment });
  const ports = Object.entries(options.portBindings ?? {}).map(
    ([inside, outside]) =>
      [inside.includes("/") ? inside : `${inside}/tcp`, [{ HostPort: String(outside) }]] as const,
  );
  return {
    Image: options.image,
    Cmd: wordsOf(options.command),
    Entrypoint: wordsOf(options.entrypoint),
    Env: environment.map(([name, value]) => `${name}=${value}`),
    User: options.user,
    WorkingDir: options.workingDir,
    Hostname: options.hostname,
    Labels: { ...options.labels, ...labels },
    ExposedPorts: Object.fromEntries(ports.map(([port]) => [port, {}])),
    HostConfig: {
      Mounts: options.mounts?.map(({ type = "volume", source, target, readOnly }) => ({
        Type: type,
        Source: source,
        Target: target,
        ReadOnly: readOnly,
      })),
      CpuShares: options.cpus && Math.round(options.cpus * 1024),
      Memory: bytesOf("memLimit", options.memLimit),
      ShmSize: bytesOf("shmSize", options.shmSize),
      NetworkMode: options.networkMode,
      Dns: options.dns && [options.dns].flat(),
      ExtraHosts: Object.entries(options.extraHosts ?? {}).map(([name, address]) => `${name}:${address}`),
      PortBindings: Object.fromEntries(ports),
      CapAdd: options.capAdd && [options.capAdd].flat(),
      Privileged: options.privileged,
      ...options.hostConfig,
      // The engine would take the exit code and the log away with it.
      AutoRemove: false,
    },
  };
}
