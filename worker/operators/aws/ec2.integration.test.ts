import { EC2 } from "@aws-sdk/client-ec2";
import { SecretsManager } from "@aws-sdk/client-secrets-manager";
import { afterAll, expect, test } from "vitest";
import { loadFiles } from "../cloud/test-support/dags.ts";
import { secretsManagerBackend } from "./index.ts";
import { startMoto } from "./test-support/moto.ts";
import { startAws } from "./test-support/stand-in.ts";

const [moto, aws] = await Promise.all([startMoto(), startAws()]);
afterAll(() => Promise.all([moto.close(), aws.close()]));

const { login: aws_access_key_id, password: aws_secret_access_key, extra } = moto.connection;
const backendOptions = { ...extra, aws_access_key_id, aws_secret_access_key };
process.env.MILLRACE_SECRETS_BACKEND = "millrace/aws#secretsManagerBackend";
process.env.MILLRACE_SECRETS_BACKEND_OPTIONS = JSON.stringify(backendOptions);
const secrets = new SecretsManager(moto.settings);
const store = (Name: string, value: unknown) =>
  secrets.createSecret({ Name, SecretString: typeof value === "string" ? value : JSON.stringify(value) });

const dags = await loadFiles(
  {
    "ec2.ts": `import { chain, context, dag, task } from "millrace";
      import { ec2InstanceStateSensor, ec2StartInstance, ec2StopInstance } from "millrace/aws";
      dag("cycle", {}, () => {
        const instance = { instanceId: "{{ dag_run.conf.id }}" };
        chain(
          ec2StopInstance("stop", instance),
          ec2InstanceStateSensor("stopped", { ...instance, targetState: "stopped" }),
          ec2StartInstance("start", instance),
        );
        ec2StartInstance("unknown", { instanceId: "i-00000000000000000" });
      });
      dag("slow", {}, () => {
        const start = (id, instanceId, more) => ec2StartInstance(id, { instanceId, ...more });
        start("lagging", "stopping.stopped.stopped.stopped.pending.running");
        start("relapsing", "stopped.pending.stopped");
        start("stuck", "pending", { timeout: { seconds: 20 } });
        start("gone", "terminated", { retries: 3 });
        ec2InstanceStateSensor("seen", { instanceId: "pending.pending.running", targetState: "running" });
      });
      dag("secrets", {}, () => void task("read", async () => {
        const { connType, host, port, login, password, schema, extra } = await context().connection("rds");
        console.log(password, await context().variable("api_token"), await context().variable("absent", "fallback"));
        return [connType, host, port, login, schema, extra, (await context().connection("uri")).host];
      })());`,
  },
  { projectSecrets: true },
);

test("an instance is stopped and started, under an assumed role", async () => {
  const { Instances } = await new EC2(moto.settings).runInstances({
    ImageId: "ami-1",
    MinCount: 1,
    MaxCount: 1,
  });
  const role = {
    role_arn: "arn:aws:iam::123456789012:role/ops",
    service_config: { sts: { endpoint_url: moto.url } },
  };
  const connections = { aws_default: { ...moto.connection, extra: { ...extra, ...role } } };
  const run = await dags.run("cycle", { connections, conf: { id: Instances![0]!.InstanceId } });
  expect(run.results).toMatchObject({ stop: { state: "stopped" }, start: { state: "running" } });
  expect(run.errors.unknown).toMatch(/connection "aws_default": InvalidInstanceID.NotFound/);

  // In moto a role leads to its own account, which has no such instance.
  connections.aws_default.extra.role_arn = "arn:aws:iam::999999999999:role/ops";
  const elsewhere = await dags.runTask("cycle", "stop", {
    connections,
    conf: { id: Instances![0]!.InstanceId },
  });
  expect(elsewhere.error).toContain("InvalidInstanceID.NotFound");
});

test("a start waits in no slot, asks once and only when it can, and says why it gives up", async () => {
  const run = await dags.run("slow", { connections: { aws_default: aws.connection() } });
  expect(run.states).toMatchObject({ lagging: "success", seen: "success" });
  expect(run.logs.lagging!.filter((line) => line === "Waiting 15 s.")).toHaveLength(4);
  expect(aws.actions.filter((action) => action.includes("stopping."))).toEqual([
    expect.stringMatching(/while stopped$/),
  ]);
  expect(run.errors).toEqual({
    relapsing: "The instance stopped.pending.stopped is stopped again.",
    stuck: "The instance pending is pending, and not running, after 20 s.",
    gone: "The instance terminated is terminated, and so will never be running.",
  });
  expect(run.tries.gone).toBe(1);
});

test("tasks read variables and connections from Secrets Manager, masked", async () => {
  await store("airflow/variables/api_token", "open sesame");
  await store("airflow/connections/uri", "postgres://u:p@from.uri/db");
  const rds = {
    engine: "mysql",
    host: "db",
    port: 3306,
    username: "etl",
    password: "hunter22",
    database: "shop",
  };
  await store("airflow/connections/rds", { ...rds, extra: { ssl: true }, dbInstanceIdentifier: "x" });
  const { result, log } = await dags.runTask("secrets", "read");
  expect(result).toEqual(["mysql", "db", 3306, "etl", "shop", { ssl: true }, "from.uri"]);
  expect(log).toEqual(["*** *** fallback"]);
});

test("the backend's prefixes and words can be changed, and a deleted secret is missing", async () => {
  await store("team.api", { conn_type: "http", account: "me" });
  const options = {
    connections_prefix: "team.",
    variables_prefix: "",
    sep: ".",
    extra_conn_words: { user: ["account"] },
  };
  const backend = secretsManagerBackend({ ...backendOptions, ...options });
  expect(await backend.connection!("api")).toMatchObject({ conn_type: "http", login: "me" });
  expect(await backend.variable!("team.api")).toContain("account");
  await secrets.deleteSecret({ SecretId: "team.api" });
  expect(await backend.connection!("api")).toBeUndefined();
});
