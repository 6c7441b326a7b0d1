// Cloud Storage's JSON API: objects.list, get, delete and resumable uploads.
import { randomUUID } from "node:crypto";
import { CRC32C } from "@google-cloud/storage";
import { type Exchange, Refusal } from "./reply.ts";

const CHUNK_UNIT = 256 * 1024;

export function storageStandIn(bucketNames: string[]) {
  const buckets = new Map(
    bucketNames.map((name) => [name, new Map<string, { data: Buffer; metadata: any }>()]),
  );
  const uploads = new Map<string, { bucket: string; name: string; fields: any; data: Buffer }>();
  /** A page may hold fewer objects than were asked for. A download of `cutKey` breaks off halfway. */
  const settings = { pageSize: 1000, cutKey: "" };
  let generation = 1_700_000_000_000_000;

  function objectsIn(bucket: string) {
    const objects = buckets.get(bucket);
    if (!objects) throw new Refusal(404, "notFound", "The specified bucket does not exist.");
    return objects;
  }

  function put(bucket: string, name: string, content: string | Buffer, fields = {}) {
    const data = Buffer.from(content);
    const crc = new CRC32C();
    crc.update(data);
    const facts = { size: String(data.length), generation: String(++generation), crc32c: crc.toString() };
    const metadata = {
      ...fields,
      kind: "storage#object",
      bucket,
      name,
      ...facts,
      updated: new Date().toISOString(),
    };
    objectsIn(bucket).set(name, { data, metadata });
    return metadata;
  }

  function list(bucket: string, query: URLSearchParams) {
    const [prefix, delimiter] = [query.get("prefix") ?? "", query.get("delimiter")];
    const after = Buffer.from(query.get("pageToken") ?? "", "base64").toString();
    const names = [...objectsIn(bucket).keys()]
      .filter((name) => name.startsWith(prefix) && name > after)
      .sort();
    const page = names.slice(0, settings.pageSize);
    const items = page
      .filter((name) => !delimiter || !name.slice(prefix.length).includes(delimiter))
      .map((name) => objectsIn(bucket).get(name)!.metadata);
    const nextPageToken =
      names.length > page.length ? Buffer.from(page.at(-1)!).toString("base64") : undefined;
    return { kind: "storage#objects", nextPageToken, items: items.length > 0 ? items : undefined };
  }

  function object(bucket: string, name: string, { method, query, response }: Exchange) {
    const found = objectsIn(bucket).get(name);
    if (!found || (query.get("generation") ?? found.metadata.generation) !== found.metadata.generation)
      throw new Refusal(404, "notFound", `No such object: ${bucket}/${name}`);
    if (method === "DELETE") return objectsIn(bucket).delete(name) && response.writeHead(204).end();
    if (query.get("alt") !== "media") return found.metadata;
    const { crc32c, contentEncoding } = found.metadata;
    response.writeHead(200, {
      "content-length": found.data.length,
      "x-goog-hash": `crc32c=${crc32c}`,
      "x-goog-stored-content-encoding": contentEncoding ?? "identity",
      ...(contentEncoding && { "content-encoding": contentEncoding }),
    });
    if (name !== settings.cutKey) return response.end(found.data);
    response.write(found.data.subarray(0, found.data.length / 2), () => response.destroy());
    return response;
  }

  function upload(bucket: string, { method, path, query, body, request, response }: Exchange) {
    objectsIn(bucket);
    if (method === "POST") {
      const id = randomUUID();
      const fields = {
        contentType: request.headers["x-upload-content-type"],
        ...JSON.parse(`${body}` || "{}"),
      };
      uploads.set(id, { bucket, name: query.get("name")!, fields, data: Buffer.alloc(0) });
      const location = `http://${request.headers.host}${path}?uploadType=resumable&upload_id=${id}`;
      return response.writeHead(200, { location }).end();
    }
    const session = uploads.get(query.get("upload_id")!)!;
    const range = /^bytes (?:\*|(\d+)-(\d+|\*))\/(\d+|\*)$/.exec(request.headers["content-range"] ?? "");
    if (!range) throw new Refusal(400, "invalid", "Failed to parse Content-Range header.");
    const [, from, to, total] = range;
    if (from) session.data = Buffer.concat([session.data.subarray(0, Number(from)), body]);
    const { length } = session.data;
    if (to === "*" || Number(total) === length)
      return put(bucket, session.name, session.data, session.fields);
    if (body.length % CHUNK_UNIT) throw new Refusal(400, "invalid", "A chunk must be a multiple of 256 KiB.");
    return response.writeHead(308, length > 0 ? { range: `bytes=0-${length - 1}` } : {}).end();
  }

  return {
    settings,
    put,
    keys: (bucket: string) => [...objectsIn(bucket).keys()].sort(),
    get: (bucket: string, name: string) => objectsIn(bucket).get(name),
    answer(exchange: Exchange) {
      const [, isUpload, bucket, name] =
        /^(\/upload)?\/storage\/v1\/b\/([^/]+)\/o(?:\/([^/]+))?$/.exec(exchange.path) ?? [];
      if (!bucket) return undefined;
      if (isUpload) return upload(bucket, exchange);
      return name ? object(bucket, decodeURIComponent(name), exchange) : list(bucket, exchange.query);
    },
  };
}
