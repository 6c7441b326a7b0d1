import { execFileSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { afterAll, beforeAll, expect, test } from "vitest";
import { eventually, useInstallation } from "../../test-support/installation.ts";
import { freePort, fromConda, type Server, startServer } from "../../test-support/programs.ts";

const millrace = useInstallation({ worker: false, scheduler: false });
const TRICK = '<img src=x> "世界"\r\nBcc: other@x.test';
const servers: Server[] = [];
const secretsEnvironment: Record<string, string> = {};
let inbox: string;
afterAll(() => Promise.all(servers.map((server) => server.stop())));

const get = (path: string): Promise<any> => fetch(`${inbox}/${path}`).then((response) => response.json());
async function mailTo(address: string) {
  const { messages } = await get(`search?query=to:${address}`);
  return Promise.all(messages.map(({ ID }: any) => get(`message/${ID}`))) as Promise<any[]>;
}

beforeAll(async () => {
  const [key, cert, users] = ["key.pem", "cert.pem", "users"].map((name) => millrace.path(name)) as string[];
  const flags = "req -x509 -newkey rsa:2048 -nodes -subj /CN=mail -addext subjectAltName=IP:127.0.0.1";
  execFileSync("openssl", [...flags.split(" "), "-keyout", key!, "-out", cert!], { stdio: "ignore" });
  writeFileSync(users!, "etl:right-secret\n");
  const mailpit = `${await fromConda("mailpit", "1.30.1")}/mailpit`;
  async function start(more: string) {
    const port = await freePort();
    const quiet = "--disable-version-check --smtp-disable-rdns --smtp-allowed-recipients @x.test$";
    const args = (web: number) => `--listen 127.0.0.1:${web} --smtp 127.0.0.1:${port} ${quiet} ${more}`;
    servers.push(await startServer(mailpit, (web) => args(web).trim().split(" ")));
    return port;
  }
  const tls = `--smtp-tls-cert ${cert} --smtp-tls-key ${key} --smtp-auth-file ${users}`;
  const port = await start(`${tls} --smtp-require-starttls`);
  const [sslPort, plainPort] = [await start(`${tls} --smtp-require-tls`), await start("")];
  inbox = `http://127.0.0.1:${servers[0]!.port}/api/v1`;

  const connection = (changes: object, extra: object = {}) =>
    JSON.stringify({
      ...{ conn_type: "smtp", host: "127.0.0.1", port, login: "etl", password: "right-secret", ...changes },
      extra: { from_email: "Millrace <etl@x.test>", ca_file: cert, ...extra },
    });
  Object.assign(secretsEnvironment, {
    MILLRACE_CONN_SMTP_DEFAULT: connection({}),
    MILLRACE_CONN_SSL: connection({ port: sslPort }, { disable_tls: true }),
    MILLRACE_CONN_RELAY: connection(
      { port: plainPort, login: null },
      { disable_tls: "True", disable_ssl: "true" },
    ),
    MILLRACE_CONN_PLAIN: connection({ port: plainPort }, { disable_tls: "false" }),
    MILLRACE_CONN_UNTRUSTED: connection({}, { ca_file: undefined }),
    MILLRACE_CONN_WRONG: connection({ password: "wrong-secret" }),
    MILLRACE_CONN_DOWN: connection({ port: await freePort() }),
    MILLRACE_VAR_ON_CALL: "ops@x.test",
  });
  await Promise.all([
    millrace.startWorker({ secretsEnvironment }),
    millrace.startScheduler({ secretsEnvironment }),
  ]);
  millrace.write("report.html", "<h1>{{ params.value }}</h1>");
  millrace.write("売上.csv", "a,b\n1,2\n");
  await millrace.define(`import { email, emailNotifier } from "millrace/mail";
    dag("report", { files: ["*.csv"] }, () => email("send", {
      to: "team@x.test; boss@x.test", subject: "{{ params.value }}", htmlContent: "report.html", files: "売上.csv",
      customHeaders: { "X-Note": "{{ params.value }}" },
    }));
    dag("ways", {}, () => {
      const mail = { to: "ways@x.test", subject: "s", textContent: "t" };
      for (const connId of ["ssl", "relay", "plain", "untrusted", "wrong", "down"]) email(connId, { ...mail, connId });
      email("no_file", { ...mail, files: ["gone.csv"] });
      email("partly", { ...mail, cc: "who@y.test", retries: 3 });
    });
    dag("alerts", { defaults: { email: "{{ var.value.on_call }}", retries: 1, retryDelay: { seconds: 0 } } }, () => {
      const failing = task("loud", () => { throw new Error(context().conf.value); });
      failing.with({ onFailure: () => { throw new Error("broken callback"); } })();
      failing.with({ id: "quiet", emailOnRetry: false })();
      failing.with({ id: "silent", email: null })();
      task("fine", () => 1, { onSuccess: emailNotifier({ to: "fine@x.test", subject: "{{ ti.task_id }}", textContent: "ok" }) })();
    });`);
});

test("a mail arrives with its attachment, and values stay text in its body and headers", async () => {
  expect(await millrace.errors(await millrace.run("report", { value: TRICK }))).toEqual({});
  const [mail] = await mailTo("team@x.test");
  expect(mail).toMatchObject({
    Subject: '<img src=x> "世界" Bcc: other@x.test',
    To: [{ Address: "team@x.test" }, { Address: "boss@x.test" }],
    Bcc: [],
    Attachments: [{ FileName: "売上.csv", Size: 8 }],
  });
  expect(mail.HTML).toContain("<h1>&#60;img src=x&#62; &#34;世界&#34;");
  expect(await get(`message/${mail.ID}/headers`)).not.toHaveProperty("Bcc");
});

test("TLS is required and verified unless the connection says otherwise, and each failure names its cause", async () => {
  const run = await millrace.run("ways");
  expect(await millrace.errors(run)).toEqual({
    plain: expect.stringMatching(/"plain".*STARTTLS.*disable_tls/s),
    untrusted: expect.stringMatching(/"untrusted".*self.signed certificate.*ca_file/),
    wrong: expect.stringMatching(/"wrong".*535/),
    down: expect.stringMatching(/"down".*ECONNREFUSED/),
    no_file: expect.stringContaining(`"gone.csv" doesn't exist`),
    partly: "The mail went to ways@x.test, but not to who@y.test.",
  });
  expect(await mailTo("ways@x.test")).toHaveLength(1);
  expect((await millrace.column("select line from millrace.task_logs")).join()).not.toContain("-secret");
});

test("the email option mails retries and failures, once each although a callback beside it is tried again", async () => {
  await millrace.run("alerts", { value: TRICK });
  await eventually(async () =>
    expect(
      await millrace.column(
        "select distinct event from millrace.callbacks where state = 'queued' and tries < 2",
      ),
    ).toEqual([]),
  );
  const mails = await mailTo("ops@x.test");
  expect(mails.map((mail) => mail.Subject).sort()).toEqual([
    "[Millrace] Task loud of alerts failed",
    "[Millrace] Task loud of alerts failed, and will be tried again",
    "[Millrace] Task quiet of alerts failed",
  ]);
  expect(mails[0].HTML).toMatch(/&#60;img src=x&#62;.*href="http:\/\/127.0.0.1:8080\/dags\/alerts\/runs\//s);
  expect(await mailTo("fine@x.test")).toMatchObject([{ Subject: "fine" }]);
  expect((await millrace.column("select line from millrace.callback_logs")).join()).toContain(
    "to ops@x.test",
  );
});
