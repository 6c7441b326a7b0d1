import { expect, test } from "vitest";
import { defineOperator, task } from "../../index.ts";
import { attempt, demo } from "../../sdk/test-support/stand-in.ts";
import { htmlMarkup } from "./html.ts";
import { email } from "./index.ts";
import { compose } from "./message.ts";

const page = defineOperator<{ html: string }, string>({
  name: "page",
  options: { html: { kind: "text", markup: htmlMarkup } },
  execute: ({ html }) => html,
});

test.each([
  ["<p>It's {{ params.v }}</p>", "<p>It's &#60;b&#62; a=&#34;&#38;</p>"],
  ['<p title="a > {{ params.v }}">', '<p title="a > &#60;b&#62; a=&#34;&#38;">'],
  ['<p id="{{ 1 }}" title={{ params.v }}>', '<p id="1" title=&#60;b&#62;&#32;a&#61;&#34;&#38;>'],
  ["{{ params.v | e }}", "&lt;b&gt; a=&#34;&amp;"],
  ["{{ params.v | raw }}", '<b> a="&'],
])("in %s a value is written for its place", async (html, expected) => {
  const definition = demo(() => page("t", { html }));
  expect((await attempt(definition, "t", { conf: { v: '<b> a="&' } })).value).toBe(expected);
});

test("an output can't be the whole HTML, and the error says what to write", () => {
  const body = () =>
    email("t", { to: "a@x.test", subject: "s", htmlContent: task("made", () => "")() as never });
  expect(() => demo(body)).toThrow("| raw");
});

test("a bad address in the email option is refused at load", () => {
  expect(() => demo(() => task("t", () => 1, { email: "ops" })())).toThrow("mail address");
});

test("addresses are read as people paste them, and none is dropped in silence", async () => {
  const read = async (to: string) =>
    ((await compose({ to, subject: "", textContent: "" }, "me@x.test")).to as any[]).map(
      ({ address }) => address,
    );
  expect(await read(' a@x.test; "B, b" <b@x.test>,\r\nc@x.test,')).toEqual([
    "a@x.test",
    "b@x.test",
    "c@x.test",
  ]);
  for (const bad of ["a@x.test b@x.test", "nobody", "a@x.test\r\nBcc: b@x.test"])
    await expect(read(bad)).rejects.toThrow("not a mail address");
  await expect(read(" ")).rejects.toThrow("no recipient");
});
