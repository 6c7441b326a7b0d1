// Templates that mostly make sense, and use nearly every part of the language.
import { sentences } from "../../../../db/test-support/fuzz.ts";

const each = (pattern, names) => names.split(" ").map((name) => pattern.replace("%", name));

// prettier-ignore
const GRAMMAR = {
  body: ["«part»", "«part»", "«part»«space»«part»"],
  space: ["", " ", "\n", " \n\t", "a", "}}", "{ ", "%}"],
  trim: ["", "", "-", "+"],
  part: [
    "{{ «any» }}", "{{ «any» }}", "{{ «any» }}", "{{ «any» }}", "{{- «any» -}}", "{#«trim» «text» «trim»#}",
    "{%«trim» if «any» «trim»%}«space»«body»{% elif «bool» %}b{% else %}«body»{% endif «trim»%}",
    "{% for x in «list» %}{{ x }}{{ loop.«loop» }}«body»{% else %}none{% endfor %}", "{% for x in «list» if x %}{{ loop.«loop» }}{% endfor %}",
    "{% set x = «any» %}«body»{{ x }}", "{% set x %}«body»{% endset %}{{ x | length }}", "{% with x = «any» %}{{ x }}{% endwith %}{{ x is defined }}",
    "{% macro m(a, b=«any») %}{{ a }}{{ b }}{% endmacro %}{{ m(«any») }}", "{% filter upper %}«body»{% endfilter %}",
    "{%«trim» raw %} {{ «space» {%«trim» endraw «trim»%}«space»",
  ],
  loop: "index index0 revindex first last length cycle(1,2)".split(" "),
  any: ["«int»", "«text»", "«text»", "«float»", "«list»", "«bool»", "«dict»", "none", "«any» if «bool» else «any»", "(«any» or «any»)", "(«any», «any»)"],
  small: ["1", "0", "2", "3", "-1", "-2", "5", "12"],
  int: [
    "«small»", "«small»", "1_000", "0x1F", "12345678901234567890", "(«int» «arithmetic» «int»)", "«int» «arithmetic» «int»", "-«int»", "(«small» ** 3)",
    "(«text» | length)", "(«text» | int)", "(«float» | int)", "(«int» | abs)", "(«int» | round(«small»))", "(«text» | wordcount)", "(«ints» | sum)",
    ...each("«text».%(«text»)", "count find rfind"), ...each("«text».%(«text», «small», «small»)", "count find rfind"),
  ],
  arithmetic: ["+", "-", "*", "//", "%"],
  float: [
    "1.5", "0.1", "2.5", "0.125", "1e16", "1e-7", "1234567.891", "-0.0", "2.675", "(«int» / «int»)", "(«float» «arithmetic» «float»)", "(«float» * «int»)",
    "(«text» | float)", "(«float» | round(«small»))", "(«float» | round(1, 'floor'))", "(«float» | abs)",
  ],
  text: [
    "'a'", "''", "'a b  c'", "' Ab-cD e '", "'1'", "'-1.5e1'", "'a,b,,c'", "\"it's\"", "'é😀ß'", "'a\\nb\\r\\n\\tc'", "'<b>&\"'", "'aaa'", "','", "'\\x1c\\x85\\u00a0'", "'\\\\ }}'",
    "(«any» ~ «any»)", "(«text» + «text»)", "(«text» * «small»)", "«text»[«small»:«small»]", "«text»[::«small»]", "(«any» | string)", "(«any» | tojson | string)",
    ...each("(«text» | %)", "upper lower title capitalize trim reverse urlencode striptags indent center(7) truncate(5,leeway=0) wordwrap(3) e|string"),
    ...each("«text».%()", "title swapcase strip lstrip capitalize casefold"), ...each("«text».%(«small»)", "zfill center ljust"),
    "«text».strip(«text»)", "«text».replace(«text», «text», «small»)", "«text».removesuffix(«text»)", "(«list» | join(«text»))", "(«int» | filesizeformat)",
    "('%«flag»«width»«precision»«letter»' % «number»)", "('%«flag»«width»«precision»s' % («any»,))", "'{:«align»«flag»«width»«group»«precision»«letter»}'.format(«number»)",
    "'{:«align»«flag»«width»«group»}'.format(«number»)", "'{!r:«align»«width»«precision»}'.format(«any»)",
  ],
  number: ["«int»", "«float»"],
  flag: ["", "", "+", "-", " ", "0", "#"], width: ["", "3", "9"], precision: ["", "", ".0", ".2"], letter: [..."dfegxo"], align: ["", "", "<", "^", "*>", "="], group: ["", "", ",", "_"],
  ints: ["[3, 1, 2]", "[]", "[«int», «int»]", "(range(«small», «small», «small») | list)"],
  texts: ["['b', 'A', 'a']", "[«text», «text»]", "«text».split()", "«text».split(«text», «small»)", "«text».rsplit(none, «small»)", "«text».rsplit(«text»)", "«text».splitlines()", "(«text» | list)"],
  list: [
    "«ints»", "«texts»", "«texts»", "[«any», «any»]", "(«list» + «list»)", "«list»[«small»:«small»:«small»]", "(«dict» | dictsort)", "(«text».partition(«text») | list)",
    ...each("(«list» | % | list)", "sort sort(true) unique reverse select reject('none') map('string') batch(2) batch(2,0) slice(2) slice(3,0)"),
  ],
  dict: ["{'a': 1}", "{ }", "{«text»: «any», «text»: «any» }", "{«number»: 1, «bool»: 2, 1: 3}", "dict(b=«any», a=«any»)"],
  bool: [
    "true", "false", "(not «any»)", "(«any» == «any»)", "(«number» < «number» <= «number»)", "(«text» < «text»)", "(«list» >= «list»)", "(«any» in «list»)", "(«text» not in «text»)",
    ...each("(«any» is %)", "number string sequence mapping iterable lower"), "(«int» is odd)", "«text».startswith(«text», «small»)",
    ...each("«text».%()", "isdigit isalpha isspace istitle isupper"),
  ],
};

export const templates = sentences(GRAMMAR, "«body»", 6);
