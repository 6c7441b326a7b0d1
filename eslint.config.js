import path from "node:path";
import js from "@eslint/js";
import { defineConfig, globalIgnores } from "eslint/config";
import jsxA11y from "eslint-plugin-jsx-a11y-x";
import reactHooks from "eslint-plugin-react-hooks";
import globals from "globals";
import tseslint from "typescript-eslint";
import manifest from "./package.json" with { type: "json" };

const TESTS = ["**/*.test.ts", "**/test-support/**", "*.config.ts"];

/** The folders behind `millrace/NAME`. They get no more than anyone's own package would. */
const INTEGRATIONS = Object.values(manifest.exports).flatMap(
  (entry) => /worker\/operators\/\w+\//.exec(entry.default) ?? [],
);
const PUBLIC_MODULES = ["worker/index.ts", ...INTEGRATIONS.map((folder) => `${folder}index.ts`)];

/** What the files under each path may import besides their neighbours. The first match decides. */
const LAYERS = [
  ["db/", []],
  ["dags/", ["millrace"]],
  ["web/api/", ["db/client/"]],
  ["web/data/", []],
  ["web/ui/", ["web/data/"]],
  ["web/features/", ["web/ui/", "web/data/"]],
  ["web/app/", ["web/features/", "web/ui/"]],
  ["worker/sdk/", []],
  ["worker/operators/cloud/", ["worker/index.ts"]],
  ...INTEGRATIONS.map((folder) => [folder, [...PUBLIC_MODULES, "worker/operators/cloud/"]]),
  ["worker/operators/", ["worker/sdk/"]],
  ["worker/index.ts", ["worker/sdk/", "worker/operators/"]],
  ["worker/cli/scaffold/", ["millrace"]],
  ["worker/cli/", ["worker/", "db/", "web/api/"]],
  ["worker/", ["db/"]],
  ["scripts/", ["worker/", "db/", "web/api/", "millrace"]],
];

function fromRoot(file) {
  return path.relative(import.meta.dirname, file);
}

/** The project path that an import names, or undefined for a dependency. */
function importTarget(importer, specifier) {
  if (/^millrace(\/|$)/.test(specifier)) return "millrace";
  if (specifier.startsWith("@/")) return `web/${specifier.slice(2)}`;
  return specifier.startsWith(".") ? fromRoot(path.resolve(path.dirname(importer), specifier)) : undefined;
}

const oneWayImports = {
  meta: { type: "problem", schema: [] },
  create(context) {
    const [layer, others] = LAYERS.find(([prefix]) => fromRoot(context.filename).startsWith(prefix)) ?? [];
    if (!layer) return {};
    const allowed = [layer, ...others];

    function objection(target) {
      if (target.includes("test-support/")) return "Only tests import test support.";
      if (target.startsWith("worker/cli/") && !layer.startsWith("worker/cli/"))
        return "Nothing imports the CLI.";
      if (target === "package.json" || allowed.some((prefix) => target.startsWith(prefix))) return undefined;
      return `${layer} imports only from ${allowed.join(", ")}, not from ${target}.`;
    }

    return {
      "ImportDeclaration, ImportExpression, ExportAllDeclaration, ExportNamedDeclaration"({ source }) {
        const target = typeof source?.value === "string" && importTarget(context.filename, source.value);
        const message = target && objection(target);
        if (message) context.report({ node: source, message });
      },
    };
  },
};

export default defineConfig(
  globalIgnores([
    "dist/",
    "**/.millrace/",
    "**/fixtures/",
    "web/{.next,out}/",
    "web/{next-env,data/schema}.d.ts",
  ]),
  js.configs.recommended,
  { languageOptions: { globals: globals.node } },
  {
    files: ["**/*.{ts,tsx}"],
    extends: [tseslint.configs.recommended],
    rules: {
      "@typescript-eslint/no-unused-vars": ["error", { argsIgnorePattern: "^_", ignoreRestSiblings: true }],
    },
  },
  {
    files: ["**/*.{ts,tsx}"],
    ignores: TESTS,
    extends: [tseslint.configs.recommendedTypeCheckedOnly],
    languageOptions: { parserOptions: { projectService: true, tsconfigRootDir: import.meta.dirname } },
    rules: {
      "@typescript-eslint/explicit-function-return-type": ["error", { allowExpressions: true }],
      // An async function without await is the plain way to turn a throw into a rejection.
      "@typescript-eslint/require-await": "off",
    },
  },
  {
    ignores: TESTS,
    plugins: { millrace: { rules: { "one-way-imports": oneWayImports } } },
    rules: { "millrace/one-way-imports": "error", eqeqeq: ["error", "always", { null: "ignore" }] },
  },
  {
    files: ["web/{app,data,features,ui}/**/*.{ts,tsx}"],
    ignores: TESTS,
    extends: [reactHooks.configs.flat.recommended, jsxA11y.configs.strict],
    rules: {
      "no-restricted-imports": [
        "error",
        { name: "next/link", message: "Use @/ui/link.tsx, which doesn't prefetch every row of a table." },
        {
          name: "next/navigation",
          importNames: ["useParams"],
          message: "It gives placeholders. Use useRouteIds.",
        },
      ],
    },
  },
  {
    files: TESTS,
    rules: {
      "@typescript-eslint/no-explicit-any": "off",
      "no-restricted-syntax": [
        "error",
        {
          selector:
            "ExpressionStatement > CallExpression[callee.object.name='fc'][callee.property.name='assert']",
          message: "Await it, or the test ends before the property has been checked.",
        },
      ],
    },
  },
);
