import { expect, test } from "vitest";
import { eventually, useDatabase } from "../test-support/database.ts";
import { startProxy } from "../test-support/proxy.ts";
import { listen } from "./listen.ts";

const database = useDatabase();

test("a connection that goes silent or breaks is replaced, and the caller is told to look again", async () => {
  const proxy = await startProxy(database.url);
  const heard: string[] = [];
  const listener = listen(proxy.url, "news", (payload) => heard.push(payload), 300);
  const faults = [() => undefined, () => proxy.silence(), () => (proxy.goDown(), proxy.comeBack())];
  for (const fault of faults) {
    fault();
    await eventually(() => expect(heard).toContain(""));
    await eventually(async () => {
      await database.rows("notify news, 'hello'");
      expect(heard).toContain("hello");
    });
    heard.length = 0;
  }
  proxy.silence();
  await listener.stop();
  proxy.close();
});
