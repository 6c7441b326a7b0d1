import { join } from "node:path";
import { BlobServiceClient, StorageSharedKeyCredential } from "@azure/storage-blob";
import { fromNpm, startServer } from "../../../test-support/programs.ts";
import { stayOffTheClouds } from "../../cloud/test-support/stand-in.ts";

const ACCOUNT = "dummy";
const KEY = Buffer.from("dummy-azure-account-key").toString("base64");

/** Microsoft's emulator, for `*.integration.test.ts`. It checks keys and signatures. */
export async function startAzurite(...containers: string[]) {
  stayOffTheClouds();
  const flags = ["--inMemoryPersistence", "--disableTelemetry", "--skipApiVersionCheck", "--silent"];
  const server = await startServer(
    join(fromNpm("azurite", "3.37.0"), "azurite-blob"),
    (port) => ["--blobHost", "127.0.0.1", "--blobPort", String(port), ...flags],
    { env: { ...process.env, AZURITE_ACCOUNTS: `${ACCOUNT}:${KEY}` } },
  );
  const url = `http://127.0.0.1:${server.port}/${ACCOUNT}`;
  const client = new BlobServiceClient(url, new StorageSharedKeyCredential(ACCOUNT, KEY));
  for (const name of containers) await client.createContainer(name);
  return {
    url,
    client,
    connection: { conn_type: "wasb", host: url, login: ACCOUNT, password: KEY },
    close: server.stop,
  };
}
