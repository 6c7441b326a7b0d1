import type { Readable } from "node:stream";

export interface StoredObject {
  key: string;
  /** In bytes. */
  size: number;
  /** ISO text. */
  lastModified: string;
}

export interface ListOptions {
  prefix?: string;
  /** A pattern for the whole key, with `*`, `?` and `[a-z]`. */
  wildcard?: string;
  /** Leaves out keys that have this after the prefix. "/" lists one folder. */
  delimiter?: string;
}

export interface ContentOptions {
  /** In bytes. If the content turns out to have another size, nothing is stored. */
  size?: number;
  contentType?: string;
  contentEncoding?: string;
}

export interface OpenObject extends ContentOptions {
  /** Read it to its end, or destroy it. */
  body: Readable;
}

export type Content = string | Uint8Array | AsyncIterable<string | Uint8Array>;

/** The hook of S3, Cloud Storage and Blob Storage alike. For Azure, a bucket is a container. */
export interface ObjectStore {
  /** Such as `s3://bucket/key`. */
  url(bucket: string, key: string): string;
  /** Every match, in the order of the keys. A page is fetched when the one before is used up. */
  list(bucket: string, options?: ListOptions): AsyncIterable<StoredObject>;
  /** Undefined if the object is missing. A missing bucket is an error. */
  stat(bucket: string, key: string): Promise<StoredObject | undefined>;
  open(bucket: string, key: string): Promise<OpenObject>;
  readText(bucket: string, key: string): Promise<string>;
  /** Replaces the object once all of the content has arrived, and otherwise changes nothing. Gives the size. */
  write(bucket: string, key: string, content: Content, options?: ContentOptions): Promise<number>;
  /** A missing object is no error. */
  delete(bucket: string, key: string): Promise<void>;
}

/** What differs between the services. Its methods throw the vendor's own errors. */
export interface Driver {
  page(
    bucket: string,
    query: { prefix: string; delimiter?: string; token?: string },
    signal: AbortSignal,
  ): Promise<{ objects: StoredObject[]; next?: string }>;
  stat(bucket: string, key: string, signal: AbortSignal): Promise<StoredObject | undefined>;
  open(bucket: string, key: string, signal: AbortSignal): Promise<OpenObject>;
  /** Stores nothing if the body fails. */
  put(bucket: string, key: string, content: OpenObject, signal: AbortSignal): Promise<void>;
  delete(bucket: string, key: string, signal: AbortSignal): Promise<void>;
}
