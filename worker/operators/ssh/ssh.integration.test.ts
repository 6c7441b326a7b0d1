import { execFileSync, spawnSync } from "node:child_process";
import { randomBytes } from "node:crypto";
import { mkdirSync, readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { afterAll, beforeAll, expect, test } from "vitest";
import { eventually, useInstallation } from "../../test-support/installation.ts";
import { freePort, sshdProgram, type Server, startServer } from "../../test-support/programs.ts";

const millrace = useInstallation({ worker: false });
const secretsEnvironment: Record<string, string> = {};
const read = (name: string) => readFileSync(millrace.path(name), "utf8");
const isAlive = (pid: string) =>
  /^[^Z]/.test(spawnSync("ps", ["-o", "stat=", "-p", pid]).stdout.toString().trim());
let sshd: Server;
afterAll(() => sshd?.stop());

beforeAll(async () => {
  const keys = { host: "ed25519", host_rsa: "rsa", user: "ed25519", stranger: "ed25519" };
  for (const [name, type] of Object.entries(keys))
    execFileSync("ssh-keygen", [
      "-qt",
      type,
      "-N",
      name === "user" ? "pass-secret" : "",
      "-f",
      millrace.path(name),
    ]);
  // As root, sshd insists on this folder.
  if (process.getuid?.() === 0) mkdirSync("/run/sshd", { recursive: true });
  const settings = [
    ...[
      "ListenAddress 127.0.0.1",
      "PidFile none",
      "StrictModes no",
      "PasswordAuthentication no",
      "MaxStartups 50",
    ],
    ...["KbdInteractiveAuthentication no", "Subsystem sftp internal-sftp", `SetEnv HOME=${millrace.path()}`],
    ...["host", "host_rsa"].map((name) => `HostKey ${millrace.path(name)}`),
    `AuthorizedKeysFile ${millrace.path("user.pub")}`,
  ];
  writeFileSync(millrace.path("sshd_config"), settings.join("\n"));
  const program = sshdProgram();
  sshd = await startServer(program, (port) => [
    "-De",
    "-p",
    String(port),
    "-f",
    millrace.path("sshd_config"),
  ]);
  writeFileSync(millrace.path("known"), `[127.0.0.1]:${sshd.port} ${read("host_rsa.pub")}`);
  execFileSync("ssh-keygen", ["-Hf", millrace.path("known")], { stdio: "ignore" });

  const usual = {
    private_key: read("user"),
    private_key_passphrase: "pass-secret",
    host_key: read("host.pub"),
    known_hosts: millrace.path("none"),
  };
  const connection = (extra: object, port = sshd.port) =>
    JSON.stringify({ conn_type: "ssh", host: "127.0.0.1", port, extra: { ...usual, ...extra } });
  Object.assign(secretsEnvironment, {
    MILLRACE_CONN_SSH_DEFAULT: connection({}),
    MILLRACE_CONN_SFTP_DEFAULT: connection({ private_key: null, key_file: millrace.path("user") }),
    MILLRACE_CONN_KNOWN: connection({ host_key: null, known_hosts: millrace.path("known") }),
    MILLRACE_CONN_UNCHECKED: connection({ host_key: null, no_host_key_check: "true" }),
    MILLRACE_CONN_UNKNOWN: connection({ host_key: null }),
    MILLRACE_CONN_CHANGED: connection({ host_key: read("stranger.pub") }),
    MILLRACE_CONN_STRANGER: connection({ private_key: read("stranger") }),
    MILLRACE_CONN_LOCKED: connection({ private_key_passphrase: "wrong-secret" }),
    MILLRACE_CONN_DOWN: connection({}, await freePort()),
  });
  await millrace.startWorker({ secretsEnvironment, queues: ["default"] });
  await millrace.define(`import { sftpGet, sftpPut, sftpSensor, ssh } from "millrace/ssh";
    const here = ${JSON.stringify(millrace.path())};
    dag("commands", {}, () => {
      const command = \`echo {{ params.v }}; echo "{{ params.v }}"; echo '{{ params.v }}'; echo "$V"\`;
      ssh("quoted", { command: command + "; echo aside >&2; cat", environment: { V: "{{ params.v }}" } });
      ssh("pty", { command: "test -t 1 && " + command, environment: { V: "{{ params.v }}" }, getPty: true });
      ssh("long", { command: "#" + "x".repeat(300_000) + "\\necho done" });
      ssh("fails", { command: "exit 3" });
      ssh("skips", { command: "exit 4", skipOnExitCode: 4 });
    });
    dag("logins", {}, () => {
      for (const id of ["known", "unchecked", "unknown", "changed", "stranger", "locked", "down"])
        ssh(id, { sshConnId: id, command: "true" });
    });
    for (const queue of ["default", "apart"]) dag("stubborn_" + queue, {}, () =>
      ssh("t", { queue, command: "(trap '' TERM; exec sleep 100) & echo $!; wait" }));
    dag("files", {}, () => {
      const seen = sftpSensor("wait", { path: here + "/in/a", filePattern: "*.bin", interval: { milliseconds: 200 } });
      const back = sftpGet("get", { remoteFilepath: seen, localFilepath: here + "/out/copy", createIntermediateDirs: true });
      const put = { localFilepath: here + "/data", remoteFilepath: here + "/in/a/売上 1.bin" };
      sftpPut("again", put).after(sftpPut("put", { ...put, createIntermediateDirs: true }), back);
      sftpPut("put_over", { ...put, remoteFilepath: here + "/private_remote" });
      sftpGet("get_over", { remoteFilepath: here + "/data", localFilepath: here + "/private_local" });
      sftpPut("no_folder", { ...put, remoteFilepath: here + "/nowhere/x" });
      sftpGet("no_file", { remoteFilepath: here + "/gone", localFilepath: here + "/host.pub" });
      sftpSensor("too_old", { path: here + "/data", newerThan: "2999-01-01", timeout: { seconds: 0 } });
    });`);
});

test("a command gets its values as text, and gives its output and exit code", async () => {
  const v = `"; touch x; echo " $(touch x) ' 世界`;
  const run = await millrace.run("commands", { v });
  expect(await millrace.errors(run)).toEqual({ fails: "The command failed with exit code 3." });
  const lines = [v, v, v, v];
  expect(await millrace.results(run)).toEqual({
    quoted: lines.join("\n"),
    pty: lines.join("\r\n"),
    long: "done",
  });
  expect((await millrace.log(run, "quoted")).sort()).toEqual([...lines, "aside"].sort());
  expect((await millrace.states(run)).skips).toBe("skipped");
});

test("a host must be known by its key, and each refusal says what to do", async () => {
  const errors = await millrace.errors(await millrace.run("logins"));
  expect(errors).toEqual({
    unknown: expect.stringMatching(/"unknown": The host key .* is not trusted yet/),
    changed: expect.stringContaining("not the trusted one"),
    stranger: expect.stringMatching(/"stranger": .*authentication methods failed/),
    locked: expect.stringMatching(/"locked": its private key can't be read/),
    down: expect.stringMatching(/"down": nothing is listening/),
  });
  const fingerprint = execFileSync("ssh-keygen", ["-lf", millrace.path("host.pub")])
    .toString()
    .split(" ")[1];
  expect(errors.unknown).toContain(fingerprint);
  expect(errors.unknown).toContain(`"host_key": "${read("host.pub").split(" ", 2).join(" ")}"`);
  expect((await millrace.column("select line from millrace.task_logs")).join()).not.toMatch(
    /-secret|PRIVATE KEY/,
  );
});

test.each(["default", "apart"])("the remote command ends with its task or its worker (%s)", async (queue) => {
  const worker = queue === "apart" && (await millrace.spawnWorker({ queues: [queue], secretsEnvironment }));
  const run = await millrace.trigger(`stubborn_${queue}`);
  const pid = await eventually(async () => /^\d+$/.exec((await millrace.log(run, "t"))[0] ?? "")![0]);
  expect(isAlive(pid)).toBe(true);
  if (worker) worker.kill("SIGKILL");
  else await millrace.value("select millrace.cancel_run($1, $2)", [run.dagId, run.runId]);
  await eventually(async () => expect(isAlive(pid)).toBe(false));
});

test("files go up, are noticed and come down whole, and a failure leaves the old file", async () => {
  const data = randomBytes(3_000_001);
  writeFileSync(millrace.path("data"), data);
  const privateFiles = [millrace.path("private_remote"), millrace.path("private_local")];
  for (const file of privateFiles) writeFileSync(file, "old", { mode: 0o600 });
  const run = await millrace.run("files");
  expect(await millrace.errors(run)).toEqual({
    no_folder: expect.stringContaining("createIntermediateDirs"),
    no_file: expect.stringContaining("There is no remote file"),
    too_old: expect.stringContaining("timed out"),
  });
  expect(readFileSync(millrace.path("out/copy")).equals(data)).toBe(true);
  for (const { mode, size } of privateFiles.map((file) => statSync(file)))
    expect([mode & 0o777, size]).toEqual([0o600, data.length]);
  expect(readdirSync(millrace.path("in/a"))).toEqual(["売上 1.bin"]);
  expect(read("host.pub")).toContain("ssh-ed25519");
});
