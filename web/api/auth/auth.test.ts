import { beforeAll, expect, test } from "vitest";
import { useWebserver } from "../../test-support/webserver.ts";

const { millrace, web } = useWebserver({ scheduler: false, worker: false });
beforeAll(() => millrace.rows("select millrace.create_user('ada', 'pass word', '{Viewer}')"));

test("a password buys a token", async () => {
  const response = await fetch(`${web.origin}/auth/token`, {
    method: "POST",
    body: new URLSearchParams({ username: "ada", password: "pass word" }),
  });
  expect([response.status, await response.json()]).toEqual([201, { access_token: expect.any(String) }]);
});
