import pg from "pg";

export async function runOnce(url: string, statement: string) {
  const client = new pg.Client(url);
  await client.connect();
  try {
    await client.query(statement);
  } finally {
    await client.end();
  }
}

/** Every test database belongs to this login, which is no superuser. */
const owner = "test_owner";

export function createOwner(serverUrl: string) {
  return runOnce(
    serverUrl,
    `create role ${owner} login createrole password '${new URL(serverUrl).password}'`,
  );
}

/** Returns the URL at which its owner connects. */
export async function createDatabase(serverUrl: string, name: string, template: string) {
  await runOnce(serverUrl, `create database ${name} template ${template} owner ${owner}`);
  return Object.assign(new URL(serverUrl), { pathname: name, username: owner }).href;
}
