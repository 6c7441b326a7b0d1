import { inspect } from "node:util";
import { AccountSASPermissions } from "@azure/storage-blob";
import { afterAll, expect, test } from "vitest";
import { listKeys } from "../cloud/places.ts";
import { testObjectStore } from "../cloud/test-support/contract.ts";
import { accessTo, deadUrl, serve } from "../cloud/test-support/stand-in.ts";
import { wasbHook } from "./index.ts";
import { startAzurite } from "./test-support/azurite.ts";

const azurite = await startAzurite("data", "other");
afterAll(azurite.close);
const { url, connection } = azurite;
const hookWith = (fields: object) => wasbHook(accessTo(fields));

testObjectStore((signal) => wasbHook({ ...accessTo(connection), signal }), "data", /ContainerNotFound/);

test("a connection string, a key among the extras and a signature all log in", async () => {
  await hookWith(connection).write("data", "login", "in");
  const signed = azurite.client.generateAccountSasUrl(undefined, AccountSASPermissions.parse("r"));
  const { search } = new URL(signed);
  const connection_string = `DefaultEndpointsProtocol=http;AccountName=dummy;AccountKey=${connection.password};BlobEndpoint=${url};`;
  for (const extra of [
    { connection_string },
    { extra__wasb__shared_access_key: connection.password },
    { sas_token: signed },
    { sas_token: search },
    { sas_token: search.slice(1) },
  ]) {
    expect(await hookWith({ host: url, extra }).readText("data", "login")).toBe("in");
  }
});

test("a name with .. in it reaches no other container", async () => {
  for (const name of ["../other/x", "a/../../other/x", "..\\other\\x"])
    await expect(hookWith(connection).write("data", name, "x")).rejects.toThrow("another blob or container");
  expect(await listKeys(hookWith(connection), "other", {})).toEqual([]);
});

test("a listing follows its markers", async () => {
  const paged = await serve((request, response) => {
    const page = Number(new URL(request.url!, url).searchParams.get("marker") ?? 0);
    const blob =
      page === 1
        ? ""
        : `<Blob><Name>b${page}</Name><Properties><Content-Length>1</Content-Length></Properties></Blob>`;
    const next = `<NextMarker>${page < 2 ? page + 1 : ""}</NextMarker>`;
    response.setHeader("content-type", "application/xml");
    response.end(`<EnumerationResults ContainerName="c"><Blobs>${blob}</Blobs>${next}</EnumerationResults>`);
  });
  expect(await listKeys(hookWith({ ...connection, host: `${paged.url}/dummy` }), "c", {})).toEqual([
    "b0",
    "b2",
  ]);
  await paged.close();
});

test("a wrong key or signature, a host that is down and a 429 are named, with no secret", async () => {
  const busy = await serve((_, response) => response.writeHead(429).end());
  const secret = Buffer.from("wrong-secret").toString("base64");
  const signature = {
    sas_token: `sv=2020-08-04&ss=b&srt=o&sp=r&se=2099-01-01&sig=${secret}`,
    retry_total: 0,
  };
  for (const [cause, fields] of [
    [/HTTP 403/, { password: secret }],
    [/HTTP 403/, { extra: signature }],
    [/nothing is listening there/, { host: `${await deadUrl()}/dummy`, extra: signature }],
    [/too many requests \(HTTP 429\)/, { host: `${busy.url}/dummy`, extra: signature }],
  ] as const) {
    const hook = hookWith({ ...connection, ...fields });
    for (const { reason } of (await Promise.allSettled([
      hook.stat("data", "a"),
      hook.write("data", "a", "x"),
    ])) as any) {
      expect(reason.message).toContain('with the connection "test"');
      expect(reason.message).toMatch(cause);
      expect(inspect(reason)).not.toContain(secret);
    }
  }
  await busy.close();
});
