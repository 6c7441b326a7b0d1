export interface SshAccess {
  /** Default: "ssh_default". */
  sshConnId?: string;
  /** In place of the connection's host. */
  remoteHost?: string;
}

export interface CommandOptions {
  /** Values other than text are written as JSON, and null unsets. */
  environment?: Record<string, unknown>;
  /** Gives the command a terminal, as some `sudo` rules ask. */
  getPty?: boolean;
}

export interface CommandResult {
  code: number;
  /** Undefined if it was over 1 MiB. */
  stdout: string | undefined;
}

export interface TransferOptions {
  createIntermediateDirs?: boolean;
  /** False writes straight to the target, for a server that allows no renaming. */
  atomic?: boolean;
}

export interface RemoteFile {
  path: string;
  size: number;
  modifiedAt: Date;
  isDirectory: boolean;
}

export interface SshHook {
  /** Runs a command in bash, and copies its output to the log. Any exit code resolves. */
  run(command: string, options?: CommandOptions): Promise<CommandResult>;
  put(localPath: string, remotePath: string, options?: TransferOptions): Promise<void>;
  get(remotePath: string, localPath: string, options?: TransferOptions): Promise<void>;
  /** Undefined when there is no such file. */
  stat(remotePath: string): Promise<RemoteFile | undefined>;
  /** Sorted by name. */
  list(remoteFolder: string): Promise<RemoteFile[]>;
  remove(remotePath: string): Promise<void>;
}
