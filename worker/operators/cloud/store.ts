// Makes a hook from a service's driver, with the paging, errors and guarantees that all object stores share.
import { Readable } from "node:stream";
import { text } from "node:stream/consumers";
import type { Call } from "./service.ts";
import type { Content, ContentOptions, Driver, ObjectStore } from "./types.ts";
import { fixedStart, wildcardMatcher } from "./wildcard.ts";

const PART_BYTES = 8 * 1024 * 1024;

/** The size of an upload's parts: small, unless the object would then need more of them than the service takes. */
export function partSize(size: number | undefined, mostParts: number): number {
  return Math.max(1, Math.ceil((size ?? 0) / mostParts / PART_BYTES)) * PART_BYTES;
}

async function* bytesOf(content: Content, size: number | undefined, url: string): AsyncGenerator<Buffer> {
  let seen = 0;
  for await (const piece of typeof content === "string" || content instanceof Uint8Array
    ? [content]
    : content) {
    const chunk = Buffer.isBuffer(piece) ? piece : Buffer.from(piece);
    seen += chunk.length;
    if (seen > (size ?? Infinity)) break;
    if (chunk.length > 0) yield chunk;
  }
  if (size !== undefined && seen !== size) {
    const found = seen > size ? "more" : seen;
    throw new Error(`${url} was not written: its source should have had ${size} bytes, and had ${found}.`);
  }
}

/** `keyFault` says why the service's client would send a key to some other object. */
export function objectStore(
  scheme: string,
  call: Call<Driver>,
  keyFault: (key: string) => string | undefined = () => undefined,
): ObjectStore {
  const url = (bucket: string, key: string): string => `${scheme}://${bucket}/${key}`;

  /** Clients put a bucket's name into the request's path as it is. */
  function folderUrl(bucket: string, prefix: string): string {
    if (/^[\w$][\w.-]*$/.test(bucket)) return url(bucket, prefix);
    throw new Error(`${JSON.stringify(bucket)} is no bucket's name. Give it without ${scheme}:// or a path.`);
  }

  function objectUrl(bucket: string, key: string): string {
    const fault = key === "" ? "it is empty" : keyFault(key);
    if (fault) throw new Error(`${JSON.stringify(key)} can't be a key in ${url(bucket, "")}: ${fault}.`);
    return folderUrl(bucket, key);
  }

  async function write(
    bucket: string,
    key: string,
    content: Content,
    options?: ContentOptions,
  ): Promise<number> {
    const target = objectUrl(bucket, key);
    const chunks = bytesOf(content, options?.size, target);
    let written = 0;
    let sourceFailure: { error: unknown } | undefined;
    // Read ahead, so that a source that can't be read starts no upload, and an empty one is known to be so.
    const first = await chunks.next();

    async function* watched(onProgress: () => void): AsyncGenerator<Buffer> {
      for (let next = first; !next.done;) {
        written += next.value.length;
        onProgress();
        yield next.value;
        next = await chunks.next().catch((error: unknown) => {
          sourceFailure = { error };
          throw error;
        });
      }
    }

    try {
      await call(`write ${target}`, (driver, signal, onProgress) => {
        const body = Readable.from(watched(onProgress), { objectMode: false, signal });
        // The driver learns of a failure by reading, which it may not be doing just then.
        body.on("error", () => undefined);
        return driver.put(bucket, key, { ...options, ...(first.done && { size: 0 }), body }, signal);
      });
      return written;
    } catch (error) {
      void chunks.return(undefined).catch(() => undefined);
      // A source's failure is not this connection's.
      throw sourceFailure ? sourceFailure.error : error;
    }
  }

  const open: ObjectStore["open"] = async (bucket, key) => {
    const action = `read ${objectUrl(bucket, key)}`;
    const { body: raw, ...facts } = await call(action, (driver, signal) => driver.open(bucket, key, signal));
    const chunks = raw.on("error", () => undefined).iterator() as AsyncIterator<Buffer, undefined>;
    const body = new Readable({
      read() {
        call(action, () => chunks.next()).then(
          ({ value }) => this.push(value ?? null),
          (error: Error) => this.destroy(error),
        );
      },
      destroy(error, done) {
        raw.destroy();
        done(error);
      },
    });
    return { ...facts, body };
  };

  return {
    url,
    open,
    write,
    async *list(bucket, { prefix = "", wildcard, delimiter } = {}) {
      const matches = wildcard === undefined ? () => true : wildcardMatcher(wildcard);
      const start = fixedStart(wildcard ?? "");
      // A longer prefix would move the place from which the delimiter counts.
      const query = { prefix: !delimiter && start.startsWith(prefix) ? start : prefix, delimiter };
      const action = `list ${folderUrl(bucket, query.prefix)}`;
      let token: string | undefined;
      do {
        const page = await call(action, (driver, signal) => driver.page(bucket, { ...query, token }, signal));
        yield* page.objects.filter(({ key }) => matches(key));
        token = page.next;
      } while (token);
    },
    stat: async (bucket, key) =>
      call(`look for ${objectUrl(bucket, key)}`, (driver, signal) => driver.stat(bucket, key, signal)),
    readText: async (bucket, key) => text((await open(bucket, key)).body),
    delete: async (bucket, key) =>
      call(`delete ${objectUrl(bucket, key)}`, (driver, signal) => driver.delete(bucket, key, signal)),
  };
}
