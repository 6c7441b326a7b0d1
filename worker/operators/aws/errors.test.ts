import { inspect } from "node:util";
import { afterAll, expect, test } from "vitest";
import { listKeys } from "../cloud/places.ts";
import { accessTo, deadUrl, serve } from "../cloud/test-support/stand-in.ts";
import { ec2Hook, s3Hook, secretsManagerBackend } from "./index.ts";
import { startAws } from "./test-support/stand-in.ts";

const aws = await startAws();
afterAll(aws.close);

test.each([
  ["a wrong key", aws.connection("AKIAWRONG"), /InvalidAccessKeyId|AuthFailure|UnrecognizedClient/],
  ["throttling", aws.connection("AKIABUSY"), /HTTP 503|ThrottlingException/],
  ["a 429", aws.connection("AKIAPROXY"), /too many requests \(HTTP 429\)/],
  ["a host that is down", aws.connection("AKIAWRONG", await deadUrl()), /nothing is listening there/],
  ["half a key", aws.connection(""), /only one of the access key id/],
])("%s is named with its connection, and no secret", async (_, connection, cause) => {
  const access = accessTo(connection, "lake");
  const { login: aws_access_key_id, password: aws_secret_access_key, extra } = connection;
  const attempts = [
    secretsManagerBackend({ ...extra, aws_access_key_id, aws_secret_access_key }).variable!("v"),
    s3Hook(access).stat("b", "k"),
    s3Hook(access).write("b", "k", "x"),
    s3Hook(access).readText("b", "k"),
    listKeys(s3Hook(access), "b", {}),
    ec2Hook(access).start("i-1"),
  ];
  for (const [index, { reason }] of ((await Promise.allSettled(attempts)) as any[]).entries()) {
    expect(reason.message).toContain(
      index === 0 ? "the secret airflow/variables/v" : 'the connection "lake"',
    );
    expect(reason.message).toMatch(cause);
    expect(inspect(reason)).not.toMatch(/dummy-aws-secret|Signature=/);
  }
});

test("a call to a host that never answers ends when the task is killed", async () => {
  const killed = new AbortController();
  const silent = await serve(() => killed.abort(new Error("Killed")));
  const hook = s3Hook({ ...accessTo(aws.connection("AKIAWRONG", silent.url)), signal: killed.signal });
  await expect(hook.readText("b", "k")).rejects.toThrow(/^Killed$/);
  await silent.close();
});

test("an unsigned connection sends no credentials", async () => {
  const open = await serve((request, response) => response.end(request.headers.authorization ?? "unsigned"));
  const extra = { endpoint_url: open.url, config_kwargs: '{"signature_version": "unsigned"}' };
  expect(await s3Hook(accessTo({ extra })).readText("b", "k")).toBe("unsigned");
  await open.close();
});
