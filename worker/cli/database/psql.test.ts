import { expect, test } from "vitest";
import { separatePassword } from "./psql.ts";

test.each([
  ["postgres://u:p%23w@h:1/d?sslmode=disable", "postgres://u@h:1/d?sslmode=disable", "p#w"],
  ["postgres://u:p@s:s%@h/d", "postgres://u@h/d", "p@s:s%"],
  ["postgres://h:1/d?password=a%26b&user=u", "postgres://h:1/d?user=u", "a&b"],
  ["postgres://u:pw@/d?host=/run/pg", "postgres://u@/d?host=/run/pg", "pw"],
  ["postgres://me@corp@h:1/d", "postgres://me%40corp@h:1/d", undefined],
])("psql gets %s without its password", (url, address, password) => {
  expect(separatePassword(url)).toEqual({ address, password });
});
