import { fail } from "../errors.ts";
import { checkSize } from "../limits.ts";
import { formatValue } from "./formatting.ts";
import { repr, show } from "./printing.ts";
import type { Keywords, Value } from "./values.ts";

const PART = /\{\{|\}\}|\{([^{}!:.[]*)([^{}!:]*)(?:!([rsa]))?(?::((?:[^{}]|\{[^{}]*\})*))?\}|[^{}]+|[{}]/g;

/** Python's `text.format(...)`. */
export function formatFields(
  text: string,
  args: Value[],
  keywords: Keywords,
  follow: (subject: Value, path: string) => Promise<Value>,
): Promise<string> {
  let position = 0;

  async function fill(pattern: string): Promise<string> {
    let result = "";
    for (const [part, name, path, conversion, spec = ""] of pattern.matchAll(PART)) {
      if (part === "{" || part === "}") fail(`a single '${part}' in a format; write it twice`);
      if (name === undefined) {
        result += part === "{{" || part === "}}" ? part.slice(1) : part;
        continue;
      }
      let value = /^\d*$/.test(name) ? args[name === "" ? position++ : Number(name)] : keywords.get(name);
      if (value === undefined) fail(`format() has no value for ${part}`);
      if (path) value = await follow(value, path.replace(/\[(.*?)\]/g, ".$1").slice(1));
      if (conversion) value = conversion === "s" ? show(value) : repr(value);
      result += formatValue(value, await fill(spec));
      checkSize(result.length);
    }
    return result;
  }

  return fill(text);
}
