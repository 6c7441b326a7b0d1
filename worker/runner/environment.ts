import { syncBuiltinESMExports } from "node:module";

export type Environment = Readonly<NodeJS.ProcessEnv>;

export interface EnvironmentKeeper {
  snapshot(): Environment;
  restore(snapshot: Environment): void;
}

/** Reading the whole environment costs more than a small task does, so writes are noticed instead. */
export function keepEnvironment(): EnvironmentKeeper {
  const real = process.env;
  let current: Environment | undefined;
  const noticing = new Proxy(real, {
    set: (target, name, value) => ((current = undefined), Reflect.set(target, name, value)),
    defineProperty: (target, name, how) => ((current = undefined), Reflect.defineProperty(target, name, how)),
    deleteProperty: (target, name) => ((current = undefined), Reflect.deleteProperty(target, name)),
  });
  const loadEnvFile = process.loadEnvFile.bind(process);
  process.loadEnvFile = (path) => {
    current = undefined;
    loadEnvFile(path);
  };
  process.env = noticing;
  syncBuiltinESMExports();

  return {
    snapshot: () => (current = { ...real }),
    restore(snapshot) {
      process.env = noticing;
      if (current === snapshot) return;
      for (const name of Object.keys(real)) if (!(name in snapshot)) delete real[name];
      Object.assign(real, snapshot);
      current = snapshot;
    },
  };
}
