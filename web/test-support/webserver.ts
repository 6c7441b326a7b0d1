import { afterAll, beforeAll } from "vitest";
import { useInstallation } from "../../worker/test-support/installation.ts";
import type { WebOptions } from "../api/context.ts";
import { startWebserver, type Webserver } from "../api/server.ts";

/** An installation with a real webserver on a free port. `web.origin` is set once the tests run. */
export function useWebserver(
  parts?: Parameters<typeof useInstallation>[0],
  options: Partial<WebOptions> = {},
) {
  const millrace = useInstallation(parts);
  const web = { origin: "" };
  let server: Webserver;
  beforeAll(async () => {
    server = await startWebserver({ ...millrace.settings, host: "127.0.0.1", port: 0, ...options });
    web.origin = `http://127.0.0.1:${server.port}`;
  });
  afterAll(() => server.stop());
  return { millrace, web };
}
