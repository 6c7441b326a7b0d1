import { readFileSync } from "node:fs";
import * as fc from "fast-check";
import { expect, test } from "vitest";
import { rounds, textOf } from "../../test-support/fuzz.ts";
import { connectionUri, readConnection } from "./connection-formats.ts";
import { SecretsError } from "./error.ts";

const { cases } = JSON.parse(readFileSync(new URL("fixtures/connection-uris.json", import.meta.url), "utf8"));
const parsed = (fields) => ({ ...fields, extra: JSON.parse(fields.extra ?? "{}") });

test.each<any>(cases)("$uri reads as in Airflow, also once written again", ({ uri, ...fields }) => {
  expect(parsed(readConnection(uri))).toEqual({ ...fields, description: null });
  expect(parsed(readConnection(connectionUri(readConnection(uri))))).toEqual({
    ...fields,
    description: null,
  });
});

test("any connection comes back from its URI", async () => {
  const text = fc.option(fc.string({ unit: "grapheme", minLength: 1 }));
  const connection = fc.record({
    conn_type: fc.constantFrom("http", "google_cloud_platform"),
    description: fc.constant(null),
    login: text,
    password: text,
    host: fc.constantFrom(null, "db.example.com", "::1", "/var/Run", "https://example.com/Api", "http://a"),
    port: fc.option(fc.integer({ min: 1, max: 65535 })),
    schema: text,
    extra: fc.option(
      fc
        .dictionary(fc.string(), fc.oneof(fc.string(), fc.integer(), fc.constant("30")))
        .map((o) => JSON.stringify(o)),
    ),
  });
  await fc.assert(
    fc.property(connection, (fields) => {
      expect(parsed(readConnection(connectionUri(fields)))).toEqual(parsed(fields));
    }),
    rounds(500),
  );
});

test("any jumble is refused in our own words, or reads the same once written again", async () => {
  const jumble = textOf(
    [
      ..."aB1:/@?#&=%[]+ .é",
      "://",
      "%2F",
      "%40",
      "%3A",
      "%41",
      "%ff",
      "http",
      "::1",
      "__extra__=",
      "{}",
      "1e999",
    ],
    9,
  );
  await fc.assert(
    fc.property(jumble, (rest) => {
      let fields;
      try {
        fields = readConnection(`a://${rest}`);
      } catch (error) {
        return void expect(error).toBeInstanceOf(SecretsError);
      }
      expect(parsed(readConnection(connectionUri(fields)))).toEqual(parsed(fields));
    }),
    rounds(1000),
  );
});

test.each([
  ["postgres://u:hunter#2@db/x", "%23"],
  ["postgres://u:12/hunter@db/x", "%2F"],
  ["hunter2", "must look like"],
  ["http://h:99999", "port"],
  ['{"conn_type": "http", "password": hunter2}', "not valid JSON"],
  ['{"password": "hunter2"}', "needs a conn_type"],
  ['{"conn_type": "http", "pasword": "hunter2"}', "unknown field 'pasword'"],
  ['{"conn_type": "http", "extra": "hunter2"}', "JSON object"],
])("%s is refused without being quoted", (text, reason) => {
  expect(() => readConnection(text)).toThrow(reason);
  expect(() => readConnection(text)).not.toThrow("hunter");
});
