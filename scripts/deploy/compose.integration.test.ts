import { execFile } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { promisify } from "node:util";
import { afterAll, expect, test } from "vitest";
import { fromConda } from "../../worker/test-support/programs.ts";

const FILE = join(import.meta.dirname, "compose.yaml");
const SECRETS = { POSTGRES_PASSWORD: "p@ss/word#1", MILLRACE_SECRET_KEY: "k".repeat(32) };
const folder = mkdtempSync(join(tmpdir(), "compose-"));
afterAll(() => rmSync(folder, { recursive: true }));

async function config(variables: object, file = FILE) {
  const program = join(await fromConda("docker-compose", "5.5.1"), "docker-compose");
  const env = { HOME: folder, DOCKER_HOST: `unix://${folder}/no-engine.sock`, ...variables };
  const args = ["--file", file, "--env-file", "/dev/null", "config", "--format=json"];
  return JSON.parse((await promisify(execFile)(program, args, { env })).stdout);
}

test("the Compose file migrates first, drains workers, and publishes only the webserver, on loopback", async () => {
  const { services } = await config(SECRETS);
  for (const name of ["scheduler", "worker", "webserver"]) {
    expect(services[name].depends_on).toMatchObject({
      migrate: { condition: "service_completed_successfully" },
    });
    expect(services[name].environment.PGPASSWORD).toBe(SECRETS.POSTGRES_PASSWORD);
  }
  expect(Object.keys(services.migrate.depends_on)).toEqual(["postgres"]);
  expect(services.worker.stop_grace_period).toBe("1h0m0s");
  const ports = Object.values<any>(services).flatMap((service) => service.ports ?? []);
  expect(ports).toMatchObject([{ host_ip: "127.0.0.1", target: 8080 }]);
});

test.each(Object.keys(SECRETS))("%s has no default", async (name) => {
  await expect(config({ ...SECRETS, [name]: "" })).rejects.toThrow(`required variable ${name}`);
});

test("a misspelt field would fail", async () => {
  const file = join(folder, "misspelt.yaml");
  writeFileSync(file, readFileSync(FILE, "utf8").replace("stop_grace_period", "stop_grace_perod"));
  await expect(config(SECRETS, file)).rejects.toThrow("stop_grace_perod");
});
