import * as fc from "fast-check";
import { DateTime } from "luxon";
import { describe, expect, test } from "vitest";
import { rounds, withSlips } from "../../../db/test-support/fuzz.ts";
import { checkTemplateSyntax, renderTemplate } from "./render.ts";
import { templates } from "./test-support/grammar.ts";
import { readFixture, recordedScope } from "./test-support/scope.ts";

const render = (template, overrides) => renderTemplate(template, recordedScope(overrides), "text");
const recorded = [...readFixture("airflow.json").cases, ...readFixture("jinja2.json")];

describe("recorded answers", () => {
  test.each(recorded.filter(({ error }) => !error))(
    "$template renders as in Airflow",
    async ({ template, rendered }) => {
      expect(() => checkTemplateSyntax(template)).not.toThrow();
      expect(await render(template)).toBe(rendered);
    },
  );

  test.each(recorded.filter(({ error }) => error))(
    "$template fails as in Airflow",
    async ({ template, error }) => {
      const name = ["UndefinedError", "TemplateSyntaxError"].includes(error) ? error : "TemplateRuntimeError";
      await expect(render(template)).rejects.toMatchObject({ name, line: 1 });
      if (name === "TemplateSyntaxError")
        expect(() => checkTemplateSyntax(template)).toThrow("Template line 1");
    },
  );
});

test("values that Python prints as its own internals are printed plainly", async () => {
  const template =
    "{{ data_interval_end - logical_date }} {{ params.opts.keys() }} {{ range(2) }} {{ [logical_date.date()] }}";
  expect(await render(template)).toBe("1 day, 0:00:00 ['x', 'y'] [0, 1] ['2021-02-27']");
});

describe("errors", () => {
  test.each([
    ["a\n{% if true %}\n{{ dss }}{% endif %}", "Template line 3: 'dss' is undefined; did you mean 'ds'?"],
    ["{{ params.my_parm }}", "dict has no attribute 'my_parm'; did you mean 'my_param'?"],
    ["{{ execution_date }}", "write logical_date"],
    ["{{ var.value.nope }}", "the variable 'nope' does not exist"],
    ["{{ var.json.BUCKET }}", "the variable 'BUCKET' is not valid JSON"],
    ["a\r\n{% for x in y %}\r\nb", "Template line 2: this block is never closed; add {% endfor %}"],
    ["echo ${#list[@]}", "{% raw %}"],
  ])("%j names its cause", async (template, message) => {
    await expect(render(template)).rejects.toThrow(message);
  });

  test("an error from the DAG's own macro is kept as the cause", async () => {
    const cause = new Error("no such region");
    const macros = { region: () => Promise.reject(cause) };
    await expect(render("\n{{ region() }}", { macros })).rejects.toMatchObject({ line: 2, cause });
  });

  test("any jumble of syntax renders or fails with a line", async () => {
    const parts = fc.constantFrom(
      ..."{{ }} {% %} {# #} ( ) [ ] { } ' | . , : - 1 ds params if for in set is not endif raw =".split(" "),
    );
    await fc.assert(
      fc.asyncProperty(fc.array(parts, { maxLength: 10 }), async (jumble) => {
        const result = await render(`{{ ${jumble.join(" ")} }}`).catch((error) => error);
        if (typeof result !== "string") expect([result.line, result.cause]).toEqual([1, undefined]);
      }),
      rounds(1000),
    );
  });

  test("any template, with slips or without, renders or fails in our own words", async () => {
    await fc.assert(
      fc.asyncProperty(
        fc.oneof(templates, withSlips(templates, [..."{}%#-+()[]'|.,:~ =*e1"], /\0/)),
        async (template) => {
          const result = await render(template).catch((error) => error);
          if (typeof result !== "string") expect([result.line > 0, result.cause]).toEqual([true, undefined]);
        },
      ),
      rounds(300),
    );
  });
});

describe("the task's context", () => {
  test("a value is never rendered a second time", async () => {
    const text = fc
      .array(fc.oneof(fc.string(), fc.constantFrom("{{ ds }}", "{%", "1.0", "\r\n", "\0")))
      .map((all) => all.join(""));
    await fc.assert(
      fc.asyncProperty(text, async (v) => {
        expect(
          await render("{% set a %}{{ dag_run.conf.v }}{% endset %}{{ a | raw }}", { conf: { v } }),
        ).toBe(v);
      }),
      { seed: 3 },
    );
  });

  test("a BOM and CRLF change nothing", async () => {
    expect(await render("\uFEFFa\r\n{{ ds }}\r\n")).toBe("a\n2021-02-27");
  });

  test("local_ds is in the DAG's zone while ds stays in UTC", async () => {
    expect(await render("{{ ds }} {{ local_ds }}", { timezone: "America/Los_Angeles" })).toBe(
      "2021-02-27 2021-02-26",
    );
  });

  test("xcom_pull takes lists, map indexes and a default", async () => {
    const xcomPull = async (task, key, options) =>
      task === "none" ? undefined : `${task}.${key}.${options.mapIndex}`;
    const template =
      "{{ ti.xcom_pull(['a', 'none']) }} {{ ti.xcom_pull('a', key='k', map_indexes=[0, 2]) }} {{ ti.xcom_pull('none', default=0) }}";
    expect(await render(template, { xcomPull })).toBe(
      "['a.return_value.undefined', None] ['a.k.0', 'a.k.2'] 0",
    );
  });

  test("the previous success and asset events are looked up only when read", async () => {
    const at = DateTime.utc(2021, 1, 2);
    let lookups = 0;
    const scope = {
      previousSuccess: async () => (
        lookups++,
        { dataIntervalStart: at, dataIntervalEnd: at, startDate: at, endDate: at }
      ),
      assetEvents: async () => [{ uri: "s3://a", extra: { rows: 2 }, timestamp: at }],
    };
    await render("{{ ds }}", scope);
    expect(lookups).toBe(0);
    const template =
      "{{ prev_start_date_success | ds }} {{ prev_data_interval_end_success.day }} {{ triggering_asset_events['s3://a'][0].extra }}";
    expect(await render(template, scope)).toBe("2021-01-02 2 {'rows': 2}");
    expect(lookups).toBe(1);
    expect(await render("{{ prev_end_date_success }}")).toBe("None");
  });

  test("the DAG's macros and filters take and give JavaScript values", async () => {
    const macros = { team: "data", later: async (date, { days }) => date.plus({ days }) };
    const filters = { twice: (list) => list.map((n) => n * 2) };
    expect(
      await render("{{ team }} {{ later(logical_date, days=2) | ds }} {{ [1, 0.25] | twice }}", {
        macros,
        filters,
      }),
    ).toBe("data 2021-03-01 [2, 0.5]");
  });

  test("a template can't change the run's params", async () => {
    const params = { list: [1] };
    expect(await render("{% do params.list.append(2) %}{{ params.list }}", { params })).toBe("[1, 2]");
    expect(params).toEqual({ list: [1] });
  });

  test("nothing of JavaScript is within reach", async () => {
    const subjects = [
      "''",
      "[]",
      "params",
      "range",
      "own",
      "macros",
      "logical_date",
      "macros.timedelta()",
      "ti",
      "namespace()",
      "(1)",
    ];
    const macros = { own: () => 1 };
    for (const name of [
      "constructor",
      "__proto__",
      "prototype",
      "toString",
      "__class__",
      "call",
      "length",
      "attribute",
    ]) {
      for (const subject of subjects) {
        const template = `{{ ${subject}.${name} is defined }} {{ ${subject} | attr('${name}') is defined }} {{ ${name} is defined }}`;
        expect(await render(template, { macros })).toBe("False False False");
      }
    }
    await expect(render("{{ 1 | constructor }}")).rejects.toThrow("no filter named");
  });
});

test.each([
  ["{% for a in range(100000) %}{% for b in range(100000) %}{% endfor %}{% endfor %}", "2000000 steps"],
  ["{% for a in range(100000) %}{{ 'a' * 100 }}{% endfor %}", "4000000 characters"],
  ["{{ 'a' * 10 ** 12 }}", "4000000 characters"],
  ["{{ '%999999999d' % 1 }}", "4000000 characters"],
  [
    "{% set n = namespace(a='a' * 999) %}{% for i in range(60) %}{% set n.a = [n.a, n.a] %}{% endfor %}{{ n.a }}",
    "4000000 characters",
  ],
  ...["n.a == n.b", "n.a | pprint"].map((use) => [
    `{% set n = namespace(a=1, b=1) %}{% for i in range(60) %}{% set n.a = [n.a, n.a] %}{% set n.b = [n.b, n.b] %}{% endfor %}{{ ${use} }}`,
    "4000000 characters",
  ]),
  ["{{ range(100000) | map('center', 999999) | map('list') | length }}", "4000000 characters"],
  ["{{ 9 ** (9 ** 9) }}", "16384 bits"],
  ["{% macro m() %}{{ m() }}{% endmacro %}{{ m() }}", "200 deep"],
  [`{{ ${"(".repeat(5000)} }}`, "200 deep"],
])("runaway template %# meets a stated limit", async (template, limit) => {
  await expect(render(template)).rejects.toThrow(limit);
});
