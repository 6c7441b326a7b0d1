import { randomUUID } from "node:crypto";
import { DateTime } from "luxon";
import { stringify } from "yaml";
import { describeDistance } from "../dates/distance.ts";
import { Moment } from "../dates/moment.ts";
import { asMoment, FIELDS, leftoverMicros, luxonUnits } from "../dates/moment-members.ts";
import { strptime } from "../dates/patterns.ts";
import { RELATIVEDELTA_MODULE } from "../dates/relativedelta.ts";
import { timedelta } from "../dates/timedelta.ts";
import { asZone, TimeZone } from "../dates/zone.ts";
import { withSortedKeys } from "../python/comparison.ts";
import { define, type Given, type Method, method, object } from "../python/functions.ts";
import { asIndent, dumpJson, loadJson } from "../python/json.ts";
import { show } from "../python/printing.ts";
import { asItems, asNumber, asText, isTrue, PyObject, resolve, type Value } from "../python/values.ts";
import { toHost } from "./host-values.ts";

function inOptionalZone(at: DateTime, zone: Given): Moment {
  return zone ? new Moment(at.setZone(asZone(zone))) : new Moment(at.toUTC(), "naive datetime");
}

/** The fourth to sixth digits of a second's fraction, which luxon drops. */
function microsIn(text: string): number {
  return Number(/\d\d[.,]\d{3}(\d{1,3})(?!.*\.)/.exec(text)?.[1]?.padEnd(3, "0") ?? 0);
}

function parseByPattern(text: string, pattern: string): Moment {
  const type = pattern.includes("%z") ? "datetime" : "naive datetime";
  return new Moment(strptime(text, pattern), type, pattern.includes("%f") ? microsIn(text) : 0);
}

function parseIso(given: Given): Moment {
  const text = asText(given).replace(" ", "T");
  const at = DateTime.fromISO(text, { zone: "utc", setZone: true });
  return new Moment(at, /T.*[-+Z]/.test(text) ? "datetime" : "naive datetime", microsIn(text));
}

const datetime = object(
  "datetime",
  {
    now: define("tz", (zone) => inOptionalZone(DateTime.utc(), zone)),
    utcnow: define("", () => inOptionalZone(DateTime.utc(), null)),
    today: define("", () => inOptionalZone(DateTime.utc(), null)),
    fromtimestamp: define("timestamp tz", (seconds, zone) =>
      inOptionalZone(DateTime.fromSeconds(asNumber(seconds)), zone),
    ),
    utcfromtimestamp: define("timestamp", (seconds) =>
      inOptionalZone(DateTime.fromSeconds(asNumber(seconds)), null),
    ),
    combine: define("date time", (date, time) =>
      parseIso(`${asMoment(date).format("%F")}T${asMoment(time).format("%T.%f")}`),
    ),
    fromisoformat: define("date_string", parseIso),
    strftime: define("date format", (moment, pattern) => asMoment(moment).format(asText(pattern))),
    strptime: define("date_string format", (text, pattern) => parseByPattern(asText(text), asText(pattern))),
  },
  define([...FIELDS, "tzinfo"].join(" "), (year, month, day, ...rest) => {
    const zone = rest[4];
    const values = [...[year, month, day].map(resolve), ...rest];
    const at = DateTime.fromObject(luxonUnits(FIELDS, values), { zone: asZone(zone ?? "UTC") });
    return new Moment(at, zone ? "datetime" : "naive datetime", leftoverMicros(FIELDS, values));
  }),
);

const json = object("json", {
  loads: define("s", (text) => loadJson(asText(text), "the text given to json.loads")),
  dumps: define(
    "obj indent sort_keys ensure_ascii separators",
    (value, indent, sortKeys, ascii, separators) =>
      dumpJson(value, {
        indent: asIndent(indent),
        sortKeys: isTrue(sortKeys),
        keepUnicode: !isTrue(ascii ?? true),
        separators: asItems(separators ?? []).map(asText),
      }),
  ),
});

class RandomUuid extends PyObject {
  readonly type = "UUID";
  private readonly value = randomUUID();

  attribute(name: string): Given {
    return name === "hex" ? this.value.replaceAll("-", "") : undefined;
  }

  override text(): string {
    return this.value;
  }
}

const dumpYaml = define("data", (data) =>
  stringify(toHost(withSortedKeys(data)), { version: "1.1", indentSeq: false, singleQuote: true }),
);

export const MACROS = {
  datetime,
  timedelta,
  json,
  dateutil: object("dateutil", {
    relativedelta: RELATIVEDELTA_MODULE,
    parser: object("dateutil.parser", {
      parse: define("timestr", parseIso),
      isoparse: define("dt_str", parseIso),
    }),
    tz: object("dateutil.tz", {
      gettz: define("name", (name) => new TimeZone(asZone(name))),
      UTC: new TimeZone(asZone("UTC")),
    }),
  }),
  time: object("time", { time: define("", () => Date.now() / 1000) }),
  uuid: object("uuid", { uuid4: define("", () => new RandomUuid()) }),
  random: define("", () => Math.random()),
  yaml: object("yaml", { dump: dumpYaml, safe_dump: dumpYaml }),
  datetime_diff_for_humans: define("dt since", (moment, since) =>
    describeDistance(asMoment(moment).at, since ? asMoment(since).at : undefined),
  ),
  ds_format_locale: define("ds input_format output_format locale", (ds, input, output, locale) =>
    strptime(show(ds), asText(input)).toFormat(asText(output), {
      locale: asText(locale ?? "en_US").replaceAll("_", "-"),
    }),
  ),
  ds_add: define("ds days", (ds, days) => {
    if (!isTrue(resolve(days))) return show(ds);
    return new Moment(strptime(show(ds), "%Y-%m-%d").plus({ days: asNumber(days) })).format("%F");
  }),
  ds_format: define("ds input_format output_format", (ds, input, output) =>
    parseByPattern(show(ds), asText(input)).format(asText(output)),
  ),
};

export const DATE_SPELLINGS: Record<string, (moment: Moment) => string> = {
  ds: (moment) => moment.format("%F"),
  ds_nodash: (moment) => moment.format("%Y%m%d"),
  ts: (moment) => moment.isoformat(),
  ts_nodash: (moment) => moment.format("%Y%m%dT%H%M%S"),
  ts_nodash_with_tz: (moment) => moment.isoformat().replace(/[-:]/g, ""),
};

export const DATE_FILTERS: Record<string, Method<Value>> = Object.fromEntries(
  Object.entries(DATE_SPELLINGS).map(([name, spell]) => [
    name,
    method<Value>("", (value) => (value === null ? null : spell(asMoment(value)))),
  ]),
);
