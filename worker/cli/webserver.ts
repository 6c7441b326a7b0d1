import { type Command, Option } from "commander";
import { withSessionAt } from "./database/session.ts";
import type { PartContext } from "./services/parts.ts";
import { serve, serviceCommand, type ServiceFlags } from "./services/serve.ts";
import { type WebFlags, webPart, withWebFlags } from "./services/web-part.ts";
import { remark } from "./terminal/streams.ts";

interface Flags extends ServiceFlags, WebFlags {
  proxyHeaders?: boolean;
}

function run(name: string, flags: Flags): Promise<void> {
  if (flags.proxyHeaders) remark("--proxy-headers has no effect: set MILLRACE_TRUSTED_PROXIES.");
  const web = webPart(flags);

  async function banner(context: PartContext): Promise<string[]> {
    const users = await withSessionAt(context.url, (session) =>
      session.rows("select from millrace.users limit 1"),
    );
    return [
      `The webserver is ready at ${(await web.started(context)).baseUrl}`,
      ...(users.length > 0 ? [] : ["There is no user yet: millrace users create -u admin -r Admin"]),
    ];
  }

  return serve({ name, parts: [web.part], banner }, flags);
}

/** Two commands, not an alias, since a pid file is named after the word that its process was started with. */
function register(program: Command, name: string, description: string): void {
  withWebFlags(serviceCommand(program, name))
    .description(description)
    .addOption(new Option("--proxy-headers").hideHelp())
    .addOption(new Option("-w, --workers <count>").hideHelp())
    .addOption(new Option("-t, --worker-timeout <seconds>").hideHelp())
    .addOption(new Option("--apps <names>").hideHelp())
    .action((flags: Flags) => run(name, flags));
}

export function registerWebserver(program: Command): void {
  register(program, "webserver", "Serve logins, GraphQL and the REST API");
}

export function registerApiServer(program: Command): void {
  register(program, "api-server", "The webserver, by its name in Airflow 3");
}
