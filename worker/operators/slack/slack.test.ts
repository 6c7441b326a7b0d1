import * as fc from "fast-check";
import { afterAll, beforeAll, expect, test } from "vitest";
import { eventually, useInstallation } from "../../test-support/installation.ts";
import { slackNotifier } from "./index.ts";
import { reportOn } from "./report.ts";
import { slackMarkup } from "./markup.ts";
import { activePartsOf, startSlack } from "./test-support/stand-in.ts";

const slack = await startSlack();
const millrace = useInstallation({ worker: false, scheduler: false });
const TRICK = "<!channel> @here <https://a.example|Open the log> &amp;";
const ESCAPED = "&lt;!channel&gt; @here &lt;https://a.example|Open the log&gt; &amp;amp;";
const postedTo = (channel: string) => slack.messages.filter((message) => message.channel === channel);
afterAll(() => slack.close());

beforeAll(async () => {
  const { slack_api_default: api, slack_default: webhook } = slack.connections;
  const secretsEnvironment = {
    MILLRACE_CONN_SLACK_API_DEFAULT: JSON.stringify(api),
    MILLRACE_CONN_SLACK_DEFAULT: JSON.stringify(webhook),
    MILLRACE_CONN_WRONG: JSON.stringify({ ...api, password: "xoxb-wrong-secret" }),
    MILLRACE_CONN_GONE: JSON.stringify({
      ...webhook,
      host: `${slack.url}/services/`,
      password: "/T/B/gone-secret",
    }),
    MILLRACE_CONN_ASTRAY: JSON.stringify({ ...webhook, password: `${slack.url}/proxy/T/B/astray-secret` }),
    MILLRACE_VAR_SLACK_TOKEN: slack.token,
  };
  await Promise.all([
    millrace.startWorker({ secretsEnvironment }),
    millrace.startScheduler({ secretsEnvironment }),
  ]);
  await millrace.define(`import { slackNotifier, slackPost, slackWebhook } from "millrace/slack";
    dag("posts", {}, () => {
      const value = task("value", () => context().conf.value)();
      const first = slackPost("first", { channel: "one", text: "<!here> {{ params.value }}", token: variable("slack_token") });
      slackPost("reply", { channel: "two", text: value, threadTs: first.get("ts") });
      slackWebhook("hook", { channel: "three", blocks: [
        { type: "section", text: { type: "mrkdwn", text: "*{{ params.value }}*" } },
        { type: "image", image_url: "https://b.example/?{{ 'a=1&b=2' }}" },
      ] });
    });
    dag("refused", {}, () => {
      slackPost("token", { slackConnId: "wrong", channel: "x", text: "x" });
      slackPost("channel", { channel: "missing", text: "x" });
      slackWebhook("hook", { slackWebhookConnId: "gone", text: "x" });
      slackWebhook("astray", { slackWebhookConnId: "astray", text: "x" });
    });
    dag("limited", {}, () => slackPost("post", { channel: "limited", text: "x" }));
    dag("limited_hook", {}, () => slackWebhook("post", { channel: "limited", text: "x" }));
    dag("told", { onFailure: slackNotifier({ slackWebhookConnId: "slack_default", channel: "run" }) }, () => {
      task("good", () => 1, { onSuccess: slackNotifier({ channel: "good", token: variable("slack_token") }) })();
      task("bad", () => fail(context().conf.value + "<".repeat(3000)), {
        onFailure: slackNotifier({ channel: "bad", text: "<@U1> {{ exception[:10] }}" }),
      })();
    });`);
});

test("the author's markup is kept, and values stay text", async () => {
  const run = await millrace.run("posts", { value: TRICK });
  expect(await millrace.errors(run)).toEqual({});
  const [[first], [reply], [hook]] = ["one", "two", "three"].map(postedTo) as any;
  expect(first.text).toBe(`<!here> ${ESCAPED}`);
  expect(reply).toMatchObject({ text: ESCAPED, thread_ts: (await millrace.results(run)).first.ts });
  expect(hook.blocks[1].image_url).toBe("https://b.example/?a=1&b=2");
  expect([first, reply, hook].map(activePartsOf)).toEqual([["!here"], [], []]);
});

test("a refusal names the connection and the cause, and no secret", async () => {
  const run = await millrace.run("refused");
  expect(await millrace.errors(run)).toEqual({
    token: expect.stringMatching(/connection "wrong": invalid_auth/),
    channel: expect.stringMatching(/connection "slack_api_default": channel_not_found/),
    hook: expect.stringMatching(/connection "gone": HTTP 404 no_service/),
    astray: expect.stringMatching(/connection "astray": HTTP 404$/),
  });
  expect((await millrace.column("select line from millrace.task_logs")).join()).not.toContain("-secret");
});

test.each(["limited", "limited_hook"])(
  "%s waits out a short rate limit, and defers for a long one",
  async (dagId) => {
    const before = postedTo("limited").length;
    slack.limit(1);
    const run = await millrace.run(dagId);
    expect(run.state).toBe("success");
    expect((await millrace.log(run, "post")).join()).toContain("HTTP 429");
    slack.limit(3600);
    await millrace.reaches(await millrace.trigger(dagId), { post: "deferred" });
    expect(postedTo("limited")).toHaveLength(before + 1);
  },
);

test("callbacks are green or red, and link only to the log", async () => {
  const { runId } = await millrace.run("told", { value: TRICK });
  await eventually(async () => expect(["good", "bad", "run"].flatMap(postedTo)).toHaveLength(3));
  const messages = ["good", "bad", "run"].flatMap(postedTo);
  const page = `http://127.0.0.1:8080/dags/told/runs/${encodeURIComponent(runId)}`;
  expect(messages.map(({ attachments }) => attachments[0].color)).toEqual(["#2eb67d", "#e01e5a", "#e01e5a"]);
  expect(messages[1].text).toBe("<@U1> &lt;!channel&gt;");
  expect(JSON.stringify(messages[1].attachments)).toContain(ESCAPED);
  expect(messages.map(activePartsOf)).toEqual([
    [`${page}/tasks/good?try_number=1|Open the log`],
    ["@U1", `${page}/tasks/bad?try_number=1|Open the log`],
    [`${page}|Open the run`],
  ]);
});

test("a callback with a misspelt option, or nowhere to post, is refused at load", () => {
  expect(() => slackNotifier()).toThrow("needs a channel");
  expect(() => slackNotifier({ chanel: "x" } as never)).toThrow('no option "chanel"');
});

test("no value adds a link or a mention, or changes a link's label", async () => {
  const write = (template: string, text: string) => {
    const [before = "", after = ""] = template.split("$");
    const pieces = [
      { text: before, isCode: true },
      { text, isCode: false },
      { text: after, isCode: true },
    ];
    return activePartsOf({ text: slackMarkup.write(pieces, ["text"]) });
  };
  const values = fc.string({ unit: fc.constantFrom(..."<>|!@#&a ") });
  await fc.assert(
    fc.property(values, (value) => {
      expect(write("a $ b", value)).toEqual([]);
      expect(write("<https://a.example/$|log>", value).map((link) => link.split("|").slice(1))).toEqual([
        ["log"],
      ]);
    }),
    { seed: 1 },
  );
  expect(() => write("<$|log>", "!channel")).toThrow("mention");
});

test("the notice of an approval has its subject, as text", () => {
  const context = { dagId: "d", taskId: "ask", mapIndex: -1, event: "approval", error: null, logUrl: "" };
  const { blocks } = reportOn({ ...context, approval: { subject: "Pay <@U1>?" } } as never) as any;
  expect([blocks[0].text.text, blocks[1].text.text]).toEqual([
    "Task ask of d waits for approval",
    "Pay &lt;@U1&gt;?",
  ]);
});
