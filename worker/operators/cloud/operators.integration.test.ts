// The three stores' sensors and transfers, and the examples that use them, through the engine.
import { randomBytes } from "node:crypto";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { EC2 } from "@aws-sdk/client-ec2";
import { DateTime } from "luxon";
import { afterAll, expect, test } from "vitest";
import { s3Hook } from "../aws/index.ts";
import { startMoto } from "../aws/test-support/moto.ts";
import { wasbHook } from "../azure/index.ts";
import { startAzurite } from "../azure/test-support/azurite.ts";
import { startGoogle } from "../gcp/test-support/stand-in.ts";
import { startSlack } from "../slack/test-support/stand-in.ts";
import { listKeys } from "./places.ts";
import { MIB, scratchFolder } from "./test-support/contract.ts";
import { loadFiles } from "./test-support/dags.ts";
import { accessTo } from "./test-support/stand-in.ts";

const servers = await Promise.all([
  startMoto("lake"),
  startGoogle("data"),
  startAzurite("box"),
  startSlack(),
]);
afterAll(() => Promise.all(servers.map((server) => server.close())));
const [moto, google, azurite, slack] = servers;
const connections = {
  aws_default: moto.connection,
  google_cloud_default: google.connection,
  wasb_default: azurite.connection,
  ...slack.connections,
};
const s3 = s3Hook(accessTo(moto.connection));
const example = (name: string) => readFileSync(join(import.meta.dirname, "../../../dags", name), "utf8");

const dags = await loadFiles({
  "backup.ts": example("backup.ts"),
  "start_instance.ts": example("start_instance.ts"),
  "stores.ts": `import { chain, dag } from "millrace";
    import * as aws from "millrace/aws";
    import * as azure from "millrace/azure";
    import * as gcp from "millrace/gcp";
    const at = (name) => "{{ dag_run.conf.folder }}/" + name;
    const containerName = "box";

    dag("tour", {}, () => void chain(
      [
        aws.localFilesystemToS3("s3_up", { filename: at("big.bin"), destKey: "s3://lake/in/big.bin" }),
        gcp.localFilesystemToGcs("gcs_up", { src: at("*.txt"), bucket: "data", dst: "notes/" }),
        azure.localFilesystemToWasb("wasb_up", { filePath: at("a.txt"), containerName, blobName: "notes/a.txt" }),
      ],
      aws.s3CreateObject("create", { s3Bucket: "lake", s3Key: "in/day.txt", data: "{{ ds }}" }),
      azure.s3ToAzureBlobStorage("s3_wasb", { s3Bucket: "lake", prefix: "in/", containerName, blobPrefix: "1" }),
      azure.azureBlobStorageToGcs("wasb_gcs", { containerName, prefix: "1/", destGcs: "gs://data/2" }),
      gcp.gcsToS3("gcs_s3", { gcsBucket: "data", wildcard: "2/*.bin", destS3Key: "s3://lake/3", flattenStructure: true }),
      gcp.s3ToGcs("s3_gcs", { bucket: "lake", prefix: "3/", destGcs: "gs://data/4/", applyGcsPrefix: true }),
      azure.azureBlobStorageToS3("wasb_s3", { containerName, prefix: "notes/", destS3Key: "s3://lake" }),
      [
        gcp.gcsToLocalFilesystem("gcs_down", { bucket: "data", objectName: "4/big.bin", filename: at("out/big.bin") }),
        aws.s3ToLocalFilesystem("s3_down", { bucket: "lake", prefix: "notes/", folder: at("s3") }),
        azure.wasbToLocalFilesystem("wasb_down", { containerName, blobName: "1/day.txt", filename: at("day") }),
      ],
      aws.s3List("s3_list", { bucket: "lake", wildcard: "*.bin" }),
      gcp.gcsListObjects("gcs_list", { bucket: "data", prefix: "notes/" }),
      [
        aws.s3DeleteObjects("s3_delete", { bucket: "lake", keys: "3/big.bin" }),
        gcp.gcsDeleteObjects("gcs_delete", { bucketName: "data", prefix: "2/" }),
        azure.wasbDeleteBlob("wasb_delete", { containerName, prefix: "1/" }),
      ],
    ));

    dag("waits", {}, () => {
      const often = { interval: { milliseconds: 200 } };
      aws.s3KeySensor("s3_keys", { ...often, bucketKey: ["s3://lake/w/1.csv", "s3://lake/w/2.csv"] });
      aws.s3KeySensor("s3_wildcard", { ...often, bucketName: "lake", bucketKey: "w/*.csv", wildcardMatch: true, checkFn: (all) => all.length === 2 });
      aws.s3KeySensor("s3_regex", { ...often, bucketName: "lake", bucketKey: "w/[2-9]", useRegex: true });
      gcp.gcsObjectExistenceSensor("gcs_object", { ...often, bucket: "data", object: "w/1.csv" });
      gcp.gcsObjectsWithPrefixExistenceSensor("gcs_prefix", { ...often, bucket: "data", prefix: "w/" });
      azure.wasbBlobSensor("wasb_blob", { ...often, containerName, blobName: "w/?.csv", wildcardMatch: true });
      azure.wasbPrefixSensor("wasb_prefix", { ...often, containerName, prefix: "w/" });
    });

    dag("refusals", {}, () => {
      aws.s3KeySensor("no_bucket", { bucketKey: "s3://no-such/key" });
      gcp.gcsToS3("no_destination", { gcsBucket: "data", prefix: "refusals", destS3Key: "s3://no-such/" });
      aws.s3CreateObject("taken", { s3Key: "s3://lake/taken", data: "new" });
      aws.s3DeleteObjects("everything", { bucket: "lake", prefix: "{{ '' }}" });
      azure.wasbPrefixSensor("no_connection", { containerName, prefix: "x", wasbConnId: "nope" });
    });`,
});

test("a file goes round all three stores unchanged", async () => {
  expect(dags.importErrors).toEqual([]);
  const folder = scratchFolder();
  const files = { "big.bin": randomBytes(9 * MIB), "a.txt": "A", "b.txt": "B" };
  for (const [name, data] of Object.entries(files)) writeFileSync(join(folder, name), data);
  const run = await dags.run("tour", { connections, conf: { folder }, logicalDate: "2021-02-27" });
  expect(run.errors).toEqual({});
  expect(readFileSync(join(folder, "out/big.bin")).equals(files["big.bin"])).toBe(true);
  expect(["s3/a.txt", "day"].map((name) => readFileSync(join(folder, name), "utf8"))).toEqual([
    "A",
    "2021-02-27",
  ]);
  expect(run.results).toMatchObject({
    gcs_s3: ["2/1/big.bin"],
    s3_list: ["3/big.bin", "in/big.bin"],
    gcs_list: ["notes/a.txt", "notes/b.txt"],
    s3_delete: 1,
    gcs_delete: 2,
    wasb_delete: 2,
  });
});

test("sensors wait until their objects have come", async () => {
  const waiting = new Set();
  const onLog = ({ task, line }: any) => line.startsWith("Waiting") && waiting.add(task);
  const running = dags.run("waits", { connections, realTime: true, onLog });
  await expect.poll(() => waiting.size, { timeout: 120_000 }).toBe(7);
  google.storage.put("data", "w/1.csv", "");
  await wasbHook(accessTo(azurite.connection)).write("box", "w/1.csv", "");
  for (const key of ["w/1.csv", "w/2.csv"]) await s3.write("lake", key, "");
  expect((await running).results).toEqual({
    s3_keys: ["w/1.csv", "w/2.csv"],
    s3_wildcard: ["w/1.csv"],
    s3_regex: ["w/2.csv"],
    gcs_object: "w/1.csv",
    gcs_prefix: ["w/1.csv"],
    wasb_blob: "w/1.csv",
    wasb_prefix: "w/1.csv",
  });
});

test("what can't work fails at once with its cause, and destroys nothing", async () => {
  google.storage.put("data", "refusals", "x");
  await s3.write("lake", "taken", "old");
  const run = await dags.run("refusals", { connections });
  expect(run.errors).toEqual({
    no_bucket: expect.stringContaining('s3://no-such/key with the connection "aws_default": NoSuchBucket'),
    no_destination: expect.stringContaining('with the connection "aws_default": NoSuchBucket'),
    taken: "s3://lake/taken already exists. Set replace to write over it.",
    everything: expect.stringContaining("would delete everything"),
    no_connection: expect.stringContaining('The connection "nope" is not defined'),
  });
  expect(await s3.readText("lake", "taken")).toBe("old");
  expect(JSON.stringify(run)).not.toMatch(/dummy-aws-secret|PRIVATE KEY|ya29/);
});

const thisMonth = DateTime.utc().startOf("month");

test.each([
  ["this month", thisMonth],
  ["a year ago", thisMonth.minus({ years: 1 })],
])("the backup example runs for %s", async (_, logicalDate) => {
  const variables = { gcs_bucket: "data", s3_bucket: "lake", slack_token: slack.token };
  const run = await dags.run("backup", { connections, variables, logicalDate });
  expect(run.states).toEqual({ query: "success", export: "success", copy: "success", announce: "success" });

  const table = `orders_${logicalDate.toFormat("yyyyMM")}01T000000`;
  const keys = await listKeys(s3, "lake", { prefix: `backups/${table}/` });
  expect(keys).toEqual(["0", "1"].map((shard) => `backups/${table}/${shard.padStart(12, "0")}.csv.gz`));
  // The stand-in's tables hold their query. 09:00 in Tokyo is midnight in UTC.
  const [from, to] = [logicalDate.minus({ months: 1 }), logicalDate].map((date) => date.toISODate());
  expect(await s3.readText("lake", keys[0]!)).toContain(
    `created_at >= '${from} 00:00:00+00:00' and created_at < '${to} 00:00:00+00:00'`,
  );
  expect(slack.messages.at(-1)).toMatchObject({
    channel: "#data",
    text: `Backed up ${table} to s3://lake/backups/${table}/`,
  });
  expect(JSON.stringify(run)).not.toContain(slack.token);
  expect(example("backup.ts").split("\n").length).toBeLessThan(60);
});

test("the start_instance example starts an instance and says so", async () => {
  const ec2 = new EC2(moto.settings);
  const { Instances } = await ec2.runInstances({ ImageId: "ami-1", MinCount: 1, MaxCount: 1 });
  const { InstanceId: id = "", PrivateIpAddress: address } = Instances![0]!;
  await ec2.stopInstances({ InstanceIds: [id] });
  expect((await dags.run("start_instance", { connections, variables: { instance_id: id } })).state).toBe(
    "success",
  );
  const { Reservations } = await ec2.describeInstances({ InstanceIds: [id] });
  expect(Reservations![0]!.Instances![0]!.State!.Name).toBe("running");
  expect(slack.messages.at(-1).text).toBe(`${id} is running at ${address}`);
});
