import { FixedOffsetZone, IANAZone, type Zone } from "luxon";
import { fail } from "../errors.ts";
import type { Given } from "../python/functions.ts";
import { asText, PyObject, type Value } from "../python/values.ts";

export class TimeZone extends PyObject {
  readonly type = "timezone";
  readonly zone: Zone;

  constructor(zone: Zone) {
    super();
    this.zone = zone;
  }

  attribute(name: string): Value | undefined {
    return name === "name" || name === "key" ? this.text() : undefined;
  }

  override toHost(): string {
    return this.text();
  }

  override text(): string {
    return this.zone.name;
  }
}

export function asZone(value: Given): Zone {
  if (value instanceof TimeZone) return value.zone;
  const name = asText(value);
  if (name.toUpperCase() === "UTC") return FixedOffsetZone.utcInstance;
  const zone = IANAZone.create(name);
  return zone.isValid ? zone : fail(`unknown time zone '${name}'; use a name such as 'Asia/Tokyo'`);
}
