import type { LogPart } from "../../../db/client/read-log.ts";
import type { ObjectStore } from "../../operators/cloud/types.ts";
import { fromRecord, type LogRecord, type LogStore, toRecord } from "./store.ts";

function placeOf({ url }: LogPart): [bucket: string, key: string] {
  const [, , bucket = "", ...key] = url.split("/");
  return [bucket, key.join("/")];
}

/** An object for each part, with a line of JSON for each line. */
export function bucketStore(objects: ObjectStore): LogStore {
  return {
    async write(part, { lines }) {
      const body = Buffer.from(lines.map((line) => `${JSON.stringify(toRecord(line))}\n`).join(""));
      await objects.write(...placeOf(part), body, { size: body.length, contentType: "application/x-ndjson" });
    },
    async read(part) {
      const records = (await objects.readText(...placeOf(part))).split("\n").filter(Boolean);
      return records.map((record) => fromRecord(JSON.parse(record) as LogRecord));
    },
    remove: (part) => objects.delete(...placeOf(part)),
  };
}
