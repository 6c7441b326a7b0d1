import { Document, type ScalarTag, visit } from "yaml";
import { type ExactNumber, isExactNumber } from "../input/json.ts";
import { harmless, harmlessLines } from "./harmless.ts";

const exactNumbers: ScalarTag = {
  tag: "tag:yaml.org,2002:float",
  default: true,
  identify: isExactNumber,
  resolve: Number,
  stringify: ({ value }) => (value as ExactNumber).rawJSON,
};

/** Readers of YAML 1.1, such as Python's, get the same values: `no` and dates stay text. */
export function toYaml(value: unknown): string {
  const document = new Document(value, {
    customTags: (tags) => [exactNumbers, ...tags],
    compat: "yaml-1.1",
    aliasDuplicateObjects: false,
  });
  visit(document, {
    Scalar(_key, node) {
      // Escapes count only between double quotes.
      if (typeof node.value === "string" && harmless(node.value) !== node.value) node.type = "QUOTE_DOUBLE";
    },
  });
  return harmlessLines(document.toString({ doubleQuotedAsJSON: true, lineWidth: 0 })).replace(/\n$/, "");
}
