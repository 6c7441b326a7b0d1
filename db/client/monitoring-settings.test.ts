import { expect, test } from "vitest";
import { MONITORING } from "./monitoring-settings.ts";

test.each([
  ["statsd", "stats", { host: "stats", port: 8125 }],
  ["statsd", "UDP://[::1]:9125/", { host: "::1", port: 9125 }],
  ["statsdPrefix", "prod.airflow.", "prod.airflow"],
  ["logArchive", "S3://logs/Prod/", "s3://logs/Prod"],
  ["logArchiveAfterSeconds", "0", 0],
  ["retentionDays", "", undefined],
  ["retentionDays", "0.5", 0.5],
] as const)("%s reads %s", (key, text, value) => {
  expect(MONITORING[key].parse(text, "")).toEqual(value);
});

test.each([
  ["statsd", "http://stats:8125"],
  ["statsd", "stats:99999"],
  ["logArchive", "/var/log"],
  ["logArchive", "elasticsearch://localhost:9200"],
  ["logArchiveAfterSeconds", "1h"],
  ["logFormat", "yaml"],
  ["retentionDays", "0"],
  ["retentionDays", "90d"],
] as const)("%s refuses %s", (key, text) => {
  expect(() => MONITORING[key].parse(text, "")).toThrow("must");
});
