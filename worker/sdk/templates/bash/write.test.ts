import * as fc from "fast-check";
import { describe, expect, test } from "vitest";
import { renderTemplate } from "../render.ts";
import { runScripts } from "../test-support/bash.ts";
import { recordedScope } from "../test-support/scope.ts";

const render = (template, v, w = "") => renderTemplate(template, recordedScope({ macros: { v, w } }), "bash");
const printed = async (template, v) => runScripts([await render(template, v)]).outputs[0];

/** Each template, and what it prints with V and W for the two values. */
const POSITIONS = [
  ["printf '<%s>' {{ v }} {{ w }}", "<V><W>"],
  ["printf '<%s>' a{{ v }}{{ w }}b", "<aVWb>"],
  ["printf '<%s>' '{{ v }}{{ w }}' \"{{ v }}{{ w }}\"", "<VW><VW>"],
  ["printf '<%s>' $'\\t\\'{{ v }}\\x41{{ w }}' $'\\x9{{ v }}'", "<\t'VAW><\tV>"],
  ['printf "<%s>" $"{{ v }}" "it\'s {{ v }}" \'"\'{{ w }} \\"{{ w }}', '<V><it\'s V><"W><"W>'],
  [
    "printf '<%s>' ${{ v }} \"${{ v }}\" \\{{ w }} \"\\{{ w }}\" '\\{{ w }}' $'\\{{ w }}'",
    "<$V><$V><\\W><\\W><\\W><\\W>",
  ],
  ["a=1; printf '<%s>' $a{{ v }} \"$a{{ w }}\" ${a}{{ v }} $(echo 1)#{{ w }}", "<1V><1W><1V><1#W>"],
  ['a={{ v }}; export b="{{ w }}"; printf \'<%s>\' "$a" "$b"', "<V><W>"],
  ["list=({{ v }} # it's\n '{{ w }}'); printf '<%s>' \"${list[@]}\"", "<V><W>"],
  ["list=(\"{{ v }}\" ${{ w }} \\{{ v }} $'{{ w }}'); printf '<%s>' \"${list[@]}\"", "<V><$W><\\V><W>"],
  ["for a in {{ v }} {{ w }}; do printf '<%s>' \"$a\"; done", "<V><W>"],
  ["f() { printf '<%s>' \"$1\" {{ w }}; }; f {{ v }}", "<V><W>"],
  ["printf '<%s>' {{ v }}>&1 {a,{{ w }}b}", "<V><a><Wb>"],
  ["printf '<%s>' \\\n  {{ v }} $(( (1 << 2) )) {{ w }}", "<V><4><W>"],
  ["case {{ v }} in {{ v }}) printf '<%s>' {{ w }};; *) echo no;; esac", "<W>"],
  ["if [[ {{ v }} == {{ v }} && ( a < b ) ]]; then printf '<%s>' {{ w }}; fi", "<W>"],
  ["[[ a#{{ v }} =~ ^(b|a)#{{ v }}$|(#{{ w }}) ]] && printf '<%s>' {{ w }}", "<W>"],
  ["printf '<%s>' a # it's {{ v }}\nprintf '<%s>' {{ w }}", "<a><W>"],
  ["cat <((printf a) # it's\n); printf '<%s>' {{ v }} # '\n", "a<V>"],
  ["cat <<< {{ v }}; cat <(printf '<%s>' {{ w }})", "V\n<W>"],
  ['bash -c \'printf "<%s>" "$1"\' _ {{ v }}', "<V>"],
  [
    "cat <<EOF\n{{ v }}\n'{{ w }}' \"{{ v }}\" ${{ w }}\nE{{ v }}\nEOF\nprintf '<%s>' {{ w }}",
    "V\n'W' \"V\" $W\nEV\n<W>",
  ],
  ["cat <<'EOF'\n{{ v }}\n$a \\{{ w }}\nEOF\nprintf '<%s>' {{ w }}", "V\n$a \\W\n<W>"],
  ["cat <<-EOF\n\t{{ v }}\n\t\t{{ w }}\n\tEOF", "V\nW\n"],
  ['cat <<- "EOF" | cat\n\t{{ v }}\n\tEOF', "V\n"],
  ["cat <<A; cat <<\\EOF # {{ v }}\n{{ v }}\nA\n{{ w }}\nEOF", "V\nW\n"],
  ["cat <<EOF\n$(printf '<%s>' {{ v }} '{{ w }}' \"{{ v }}\")\nEOF", "<V><W><V>\n"],
];

/** Wrappers that print what the script inside them prints. */
const NESTINGS = [
  (inner) => inner,
  (inner) => `out="$(${inner}\nprintf .)"; printf %s "\${out%.}"`,
  (inner) => `out=$(case a in a) (${inner}\n)\n;; esac\nprintf .); printf %s "\${out%.}"`,
];

// prettier-ignore
const TOKENS = [
  "'", '"', "\\", "$", "`", "\n", "\t", "\r", " ", ";", "&", "|", "(", ")", "{", "}", "[", "]", "<", ">", "#", "*", "?", "~",
  "!", "=", ",", "..", "-", "%", "1", "a", "OF", "EOF", "A", "\nEOF\n", "\nEOF)", "\\\n", "END_1_", "esac", "世", "😀", "{{ ds }}",
  "$(canary)", "`canary`", '"; canary; echo "', "'; canary; '", "\ncanary\n", "a[$(canary)]", "$HOME", "' or 1=1 --", "\x01", "\x7f",
];

describe("values in a bash command", () => {
  test("any text arrives unchanged in every position, and runs nothing", async () => {
    const text = fc.array(fc.constantFrom(...TOKENS), { maxLength: 5 }).map((tokens) => tokens.join(""));
    const pairs = await fc.sample(fc.tuple(text, text), { seed: 20210227, numRuns: POSITIONS.length * 60 });
    const cases = await Promise.all(
      Array.from(pairs).map(async (pair, index) => {
        const [template, shape] = POSITIONS[index % POSITIONS.length];
        const isQuotedHeredoc = /<<-? ?['"\\]EOF/.test(template);
        const [v, w] = pair.map((value) =>
          isQuotedHeredoc ? value.replaceAll("\x01", "").replaceAll("\x7f", "") : value,
        );
        const nest = NESTINGS[Math.floor(index / POSITIONS.length) % NESTINGS.length];
        const expected = shape.replace(/[VW]/g, (letter) => (letter === "V" ? v : w));
        return { script: await render(nest(template), v, w), expected };
      }),
    );
    const { outputs, ranCanary } = runScripts(cases.map(({ script }) => script));
    const wrong = cases
      .map((one, index) => ({ ...one, actual: outputs[index] }))
      .filter((one) => one.actual !== one.expected);
    expect(wrong.slice(0, 5)).toEqual([]);
    expect(ranCanary).toEqual([]);
  }, 60_000);

  // prettier-ignore
  const UNSAFE = [
    "echo $(( {{ v }} + 1 ))", "(( n = {{ v }} ))", "echo $[ {{ v }} ]", "for ((i = 0; i < {{ v }}; i++)); do :; done",
    "[[ '{{ v }}' -eq 1 ]]", '[[ 1 -lt "{{ v }}" ]]', "[[ -v {{ v }} ]]", "let n={{ v }}", "declare -i n={{ v }}",
    "a[{{ v }}]=1", "echo ${a[{{ v }}]}", "a=([{{ v }}]=1)", "unset 'a[{{ v }}]'", "read {{ v }}", "printf -v {{ v }} a",
    "export {{ v }}", "declare -a a={{ v }}", "echo `echo {{ v }}`", 'echo "${a:-{{ v }}}"', "echo ${a:{{ v }}}",
    "{{ v }}", "A=1 {{ v }} a", "true && '{{ v }}'", "if {{ v }}; then :; fi", "echo $({{ v }})", "sudo -u a env A=1 {{ v }}",
    "timeout 5 {{ v }}", "c={{ v }}; $c", "find . -exec {{ v }} \\;", "f() { {{ v }}; }", "case a in a) {{ v }};; esac", "> out {{ v }}", "eval echo {{ v }}",
    'eval "$(echo {{ v }})"', 'bash -c "echo {{ v }}"', "/bin/sh -eu -o pipefail -c 'echo {{ v }}'", "trap 'echo {{ v }}' EXIT",
    "find . -exec sh -c 'echo {{ v }}' \\;", "ssh -p 22 host echo {{ v }}", "su app -c 'echo {{ v }}'", "echo {{ v }} | cat | bash",
    "{ echo {{ v }}; } | sh", "(echo {{ v }}) |\n sh", "bash <<'EOF'\necho {{ v }}\nEOF", "cat <<EOF | sh\necho {{ v }}\nEOF",
    "bash <<< {{ v }}", "source <(echo {{ v }})", "python3 -c 'print({{ v }})'", "psql -d db -c \"select '{{ v }}'\"",
    "awk '{ print {{ v }} }'", "echo >& {{ v }}", "((echo a) # it's\n) # ')\necho {{ v }}", "n={{ v }}; echo $((n + 1))", 'c="echo {{ v }}"; eval "$c"', "cat <<EOF\n{{ v }}\n EOF",
  ];

  test.each(UNSAFE)("%j takes a number or a date, and refuses other text", async (template) => {
    expect(await render(template, 42)).toBe(template.replace("{{ v }}", "42"));
    expect(await render(template, "2021-02-27")).toBe(template.replace("{{ v }}", "2021-02-27"));
    await expect(render(template, "a[$(canary)]")).rejects.toThrow(/^Template line \d: .*env: .*\| raw/);
  });

  test("a simple word can be an argument of nested code, but never picks the command", async () => {
    expect(await printed('bash -c "echo {{ v }}"; echo ${unset:-{{ v }}} `echo {{ v }}`', "east")).toBe(
      "east\neast east\n",
    );
    expect(await render("/opt/jobs/run_{{ v }}.sh", "east")).toBe("/opt/jobs/run_east.sh");
    for (const template of [
      "{{ v }}",
      "eval {{ v }}",
      "bash -c 'true; {{ v }}'",
      "sh -c 'sudo {{ v }}'",
      "echo $(({{ v }}))",
    ]) {
      await expect(render(template, "date")).rejects.toThrow("can't be kept as text");
    }
  });

  test.each([
    "python3 job.py -c {{ v }}",
    "python -m job -c {{ v }}",
    "bash job.sh -c {{ v }}",
    "grep {{ v }} log | grep bash",
    "echo {{ v }} | python3 job.py",
    "awk -v a={{ v }} '{ print a }' {{ v }}",
    "[ {{ v }} -eq 1 ]",
    "sudo -u {{ v }} ls {{ v }}",
    "n=$(grep -c {{ v }} log); [[ $n -gt 0 ]]",
    "psql -v a={{ v }} -f job.sql",
    "node -e 'f(process.argv[1])' {{ v }}",
    "cat > {{ v }}",
    'f={{ v }}; n=$(wc -l < "$f"); echo $((n + 1)); [ $f = a ]',
    'retry() { local n=$1; shift; until "$@"; do ((n--)); done; }; retry 3 curl {{ v }}',
    'twice() { echo $(($1 * 2)); }; say() { echo "$1"; }; say {{ v }}',
    "grep -c {{ v }} log | while read n; do echo $((n)); done",
    `WHO={{ v }} sh -c 'echo "$WHO"'`,
  ])("%j is an ordinary argument", async (template) => {
    expect(await render(template, "a b")).toBe(template.replaceAll("{{ v }}", "'a b'"));
  });

  test("plain values are written as they are", async () => {
    expect(await render("load sales_{{ ds_nodash }} {{ ts }} {1..{{ params.n }}}")).toBe(
      "load sales_20210227 2021-02-27T07:00:00+00:00 {1..3}",
    );
  });

  test("an inline if that chooses nothing adds no argument", async () => {
    expect(await printed("printf '<%s>' {{ '-f' if v }} {{ '-f' if v else '' }} {{ v }}", "")).toBe("<>");
  });

  test("the author's text stays code through macros, blocks and tidying filters", async () => {
    const macro = '{% macro say(a) %} printf "<%s>" "{{ a }}"; {% endmacro %}';
    const template = `${macro}{% set twice %}{{ say(v) ~ say(v) | trim }}{% endset %}{% filter indent %}{{ twice.strip() }}{% endfilter %}`;
    expect(await printed(template, '"; canary; "')).toBe('<"; canary; "><"; canary; ">');
  });

  test("only raw makes a value into code", async () => {
    expect(await printed("{{ v | raw }}", "echo a; echo b")).toBe("a\nb\n");
    const block = "{% set a %}X{% endset %}printf %s ";
    for (const use of [
      "v | safe",
      "v | string",
      "a | replace('X', v)",
      "a.replace('X', v)",
      "(a ~ v)[1:]",
      "[v] | join(a)",
    ]) {
      expect(await printed(`${block}{{ ${use} }}`, "; echo b")).toBe("; echo b");
    }
    await expect(render("{{ ['a'] | map(v) | first }}", "raw")).rejects.toThrow(
      "raw can't be used through map",
    );
  });

  test("a refusal names the line and leaves the value out", async () => {
    const error = await render("true\n\neval {{ v }}", "hunter2 x").catch((thrown) => thrown);
    expect(error).toMatchObject({ name: "UnsafeValueError", line: 3 });
    expect(error.message).not.toContain("hunter2");
    await expect(render("echo {{ v }}", "a\0b")).rejects.toThrow("NUL");
    await expect(render("cat <<'EOF'\n{{ v }}\nEOF", "\x01")).rejects.toThrow("U+0001");
  });
});
