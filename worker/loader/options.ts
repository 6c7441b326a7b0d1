import type { Logger } from "pino";
import type { Db } from "../../db/client/connect.ts";

export interface LoaderOptions {
  db: Db;
  log: Logger;
  dagsFolder: string;
  /** Relative to `dagsFolder`. The other files count as absent. */
  onlyFile?: string;
  projectFolder: string;
  loadTimeoutSeconds: number;
  pauseNewDags: boolean;
  /** Default: the machine's name. Schedulers that share it and `dagsFolder` count as reading the same files. */
  host?: string;
}
