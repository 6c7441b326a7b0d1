import { afterAll, expect, test } from "vitest";
import { secretManagerBackend } from "./index.ts";
import { newPrivateKey, startGoogle } from "./test-support/stand-in.ts";

const google = await startGoogle();
afterAll(google.close);
const backendWith = (options = {}) =>
  secretManagerBackend({ gcp_keyfile_dict: google.key, endpoint_url: google.url, ...options });
google.secrets
  .set("airflow-variables-greeting", "héllo")
  .set("airflow-connections-db", "postgres://u:p@h")
  .set("v_greeting", "hi");

test("secrets are found under Airflow's names, or those that the options give", async () => {
  const backend = backendWith();
  expect(await backend.variable!("greeting")).toBe("héllo");
  expect(await backend.connection!("db")).toBe("postgres://u:p@h");
  expect(await backend.variable!("absent")).toBeUndefined();
  expect(await backendWith({ variables_prefix: "v", sep: "_" }).variable!("greeting")).toBe("hi");
});

test("nothing is asked for a key that is switched off or can't be a name", async () => {
  const before = google.requests.length;
  expect(await backendWith({ connections_prefix: null }).connection!("db")).toBeUndefined();
  expect(await backendWith({ variables_lookup_pattern: "eeting" }).variable!("greeting")).toBeUndefined();
  expect(await backendWith().variable!("a/../b")).toBeUndefined();
  expect(google.requests).toHaveLength(before);
});

test("a misspelt option, a wrong key and a forbidden project are errors, and a 429 is tried again", async () => {
  expect(() => backendWith({ variable_prefix: "v" })).toThrow('no option "variable_prefix"');
  const gcp_keyfile_dict = { ...google.key, private_key: newPrivateKey() };
  await expect(backendWith({ gcp_keyfile_dict }).variable!("greeting")).rejects.toThrow(
    /secret airflow-variables-greeting: .*invalid/,
  );
  await expect(backendWith({ project_id: "other" }).variable!("greeting")).rejects.toThrow(
    "Permission denied",
  );
  google.limit(1);
  expect(await backendWith().variable!("greeting")).toBe("héllo");
});
