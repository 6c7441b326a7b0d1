// Generated scripts with generated values, run by real bash.
import * as fc from "fast-check";
import { expect, test } from "vitest";
import { rounds, sentences, textOf, withSlips } from "../../../../db/test-support/fuzz.ts";
import { renderTemplate } from "../render.ts";
import { runScripts } from "../test-support/bash.ts";
import { recordedScope } from "../test-support/scope.ts";

// Every script prints its values unchanged. No text here has a slash, so none can name a file outside its folder.
// prettier-ignore
const GRAMMAR = {
  v: ["{{ v }}"],
  script: ["«command»", "«command»\n«script»", "«command»\n# it's «v» \\\n«command»"],
  command: [
    "«print»", "«print»", "«print»", "«print» # \" «v»", "«print» 2>&1 | cat", "true && «print»", "! «print»",
    "{ «script»\n}", "( «script»\n)", "if true; then «script»\nfi", "for i in «word»; do «script»\ndone",
    "case «word» in (x|'y)') ;; *) «script»\n;; esac", "case a in b) ;& a) «script»\nesac",
    "s=«word»; printf '<%s>' \"$s\"", "l=(«word» # '\n[3]=«word»); printf '<%s>' \"${l[@]}\"",
    "[[ «word» == *«word» || a < b ]] && «print»", "[[ a =~ (a| #)|«word» ]]; «print»", "((1 << 2)); «print»",
    "cat <<< «word»", "cat <(«script»\n)", "cat <<EOF\n«body»\nEOF", "cat <<-END\n\t«body»\n\tEND",
    "cat <<'E F'\n«quotedBody»\nE F", "cat <<E\\G | cat\n«quotedBody»\nEG", "cat <<A; «print»\n«body»\nA",
    "function g { «print»; }; g",
  ],
  print: ["printf '<%s>' «word»", "printf '<%s>' «word» «word»", "printf '<%s>' \\\n«word»"],
  word: ["«part»", "«part»«part»", "«part»«part»«part»"],
  part: [
    "«v»", "«v»", "a", "a#", "\\'", "\\\\", "'«single»«single»'", '"«double»«double»"', '"«double»«double»"', "$'«ansi»«ansi»'",
    '$"«double»"', "${u}", "${u:-'}'}", '${u:-"}"}', "${u:-\\}}", "$((1<<2))", "$[1]", "`echo \\`echo a\\``", "{a,b}", "\\\n''",
  ],
  single: ["«v»", "«v»", '"', "\\", "$(", "`", "\n", "#"],
  ansi: ["«v»", "«v»", "\\'", "\\\\", '"', "\\t", "$("],
  double: [
    "«v»", "«v»", "'", '\\"', "\\\\", "\\$", "$u", "#", "\n", "$(«script»\nprintf .)", "$( («print») ; printf .)", "${u:-'a'}", '${u:-"\'"}',
    "${u#'\"'}", "${u:+«print»}", "`echo \"'\"`", "$'", "$((1))", "\\\n",
  ],
  body: ["«text»", "«text»«text»", "«text»\n«text»«text»"],
  text: [
    "«v»", "«v»", "'", '"', "\\\\", "\\$", "$u", " #", ")", "$'", "a\\\n.", "$(«print»; printf .)", "${u:-'a'}", "${u:-\"a\"}", "`echo a`", "$((1))",
  ],
  quotedBody: ["«v»", "«single»«single»", "«single»\n«single»«v»"],
};

// prettier-ignore
const SLIPS = [
  ..."'\"\\$`\n\t #;|(){}[]<=!-", "\\\n", "\\\n", "$(", "${u:-", "${u#", "$((", "((", "))", "$'", "<<EOF", "\nEOF\n", "case ", " in ", "esac", "[[ ", " ]]", "{{ v }}",
];
// prettier-ignore
const ESCAPES = [
  "$(canary)", "`canary`", "';canary;'", '";canary;"', "\ncanary\n", ";canary;", "a[$(canary)]", "\\';canary;#", "'$(canary)'", '"$(canary)"',
  "\nEOF\ncanary\n", "\nEND\ncanary\n", "\nE F\ncanary\n", "\nEG\ncanary\n", "\nA\ncanary\n", "\nEOF)\ncanary\n", "(canary)", ");canary;(", "};canary;{",
];
const value = textOf([...ESCAPES, ..."'\"\\$`\n\t #*{},)=é", "\\\n", "EOF", "OF"], 4);

/** Undefined when the value is refused. */
function render(template, v) {
  return renderTemplate(
    `${template.replace(/\{(?=[#%]|\{\{)/g, "{ ")}\n`,
    recordedScope({ macros: { v } }),
    "bash",
  ).catch((error) => {
    if (!["UnsafeValueError", "TemplateSyntaxError"].includes(error.name)) throw error;
  });
}

async function rendered(templates, values, count) {
  const cases = [];
  const options = rounds(count);
  for (const [template, v] of await fc.sample(fc.noBias(fc.tuple(templates, values)), options)) {
    const script = await render(template, v);
    if (script !== undefined) cases.push({ template, v, script });
  }
  expect(cases.length).toBeGreaterThan(options.numRuns / 3);
  return cases;
}

const shortest = (cases) => cases.sort((a, b) => a.script.length - b.script.length).slice(0, 12);

test(
  "a script of any shape prints for any value what it prints for a plain word",
  { timeout: 0 },
  async () => {
    const cases = await rendered(sentences(GRAMMAR, "«script»", 9), value, 120);
    const plain = runScripts(
      await Promise.all(cases.map(({ template }) => render(template, "PLAIN"))),
    ).outputs;
    const { outputs, ranCanary } = runScripts(cases.map(({ script }) => script));
    const compared = cases
      .map((one, at) => ({
        ...one,
        actual: outputs[at],
        expected: plain[at].replaceAll("PLAIN", () => one.v),
      }))
      .filter((_, at) => !plain[at].includes("bash: "));
    expect(shortest(ranCanary.map((at) => cases[at]))).toEqual([]);
    expect(shortest(compared.filter(({ actual, expected }) => actual !== expected))).toEqual([]);
    expect(compared.length).toBeGreaterThan(cases.length * 0.8);
  },
);

test("no slip in a script lets a value run", { timeout: 0 }, async () => {
  const escapes = fc.shuffledSubarray(ESCAPES, { minLength: 1 }).map((chosen) => chosen.join(""));
  const cases = await rendered(withSlips(sentences(GRAMMAR, "«script»", 7), SLIPS), escapes, 200);
  const { ranCanary } = runScripts(["canary", ...cases.map(({ script }) => script)]);
  expect(ranCanary).toContain(0);
  expect(shortest(ranCanary.flatMap((at) => cases[at - 1] ?? []))).toEqual([]);
});

// prettier-ignore
const FLOWS = {
  flow: ["«intoA»; «useA»", "«intoA»; «useA»", "«before»; «intoA»; «after»", "«direct»"],
  intoA: [
    "a=«v»", "export a=«v»", "a+=«v»", "a=(«v»)", "a[0]=«v»", "read -r a <<< «v»", "printf -v a %s «v»", "mapfile -t a <<< «v»",
    "for a in «v»; do :; done", "read -r a <<EOF\n{{ v }}\nEOF\n:", "read -r a < <(echo «v»)", "read -r <<< «v»; a=$REPLY",
    "b=«v»; «fromB»", "c=«v»; b=$c; «fromB»", "set -- «v»; a=$1", "f() { a=$1; }; f «v»", "function f { shift; a=${1}; }; f 1 «v»",
    "set -- «v»; for a; do :; done", "f() { a=$*; }; f «v»",
  ],
  fromB: ["a=$b", 'a="${b}"', "a=${u:-$b}", ': "${a:=$b}"', 'read -r a <<< "$b"', 'for a in "$b"; do :; done', 'f() { a=$1; }; f "$b"'],
  useA: [
    "echo $((a))", "(($a))", "let a+1", "[[ $a -gt 0 ]]", "echo ${PATH:a}", "l[a]=1", "echo ${!a}", 'eval "$a"', "$a", 'bash -c "$a"',
    'read "$a" <<< 1', 'printf -v "$a" 1', 'declare "$a"=1', '[[ -v $a ]]', 'test -v "$a"', 'l=(1); unset "$a"', "echo ${a@P}", "declare -i n=a",
    "declare -i n; n=$a", 'trap "$a" EXIT', "echo $a | bash", 'bash <<< "$a"', "bash <<EOF\n$a\nEOF", "eval '$a'", "echo `$a`", 'bash -c ":;"$a',
    "OPTIND=$a", 'compgen -W "$a"', "echo >&$a",
  ],
  before: ["declare -i a", "typeset -n a", "declare -ai a"],
  after: ["echo $a"],
  direct: [
    "RANDOM=«v»", "OPTIND=«v»", "PS4=«v»; set -x; :", "BASH_ENV=«v» bash -c :", "l=(); declare l=«v»", "compgen -W «v»", "mapfile -c 1 -C «v» <<< 1",
    "echo «v» | while read -r a; do «useA»\ndone", "while read -r a; do «useA»\ndone <<< «v»", "echo «v» > >(bash)", "{ bash; } <<< «v»", "echo «v» | (:; bash)", 'a=«v»; [ $a = 1 ]',
    "f() { echo $(($1)); }; f «v»", 'f() { eval "$@"; }; f «v»', 'f() { "$@"; }; f «v»', "printf «v» 1", "[ «v» ]", ": & wait -n -p «v»",
  ],
  v: ["{{ v }}", "'{{ v }}'", '"{{ v }}"'],
};

test(
  "a value that goes through variables to where bash evaluates text never runs",
  { timeout: 0 },
  async () => {
    const values = [
      "PATH[$(canary)]",
      "$(canary)",
      "canary x",
      "($(canary))",
      "-vl[$(canary)]",
      "-v l[$(canary)] -o 1",
    ];
    const cases = [];
    for (const template of new Set(await fc.sample(sentences(FLOWS, "«flow»", 5), rounds(300)))) {
      expect(await render(template, "7"), template).toBeDefined();
      for (const v of values) cases.push({ template, v, script: (await render(template, v)) ?? "" });
    }
    const accepted = cases.filter(({ script }) => script !== "");
    const { ranCanary } = runScripts(accepted.map(({ script }) => script));
    expect(shortest(ranCanary.map((at) => accepted[at]))).toEqual([]);
  },
);
