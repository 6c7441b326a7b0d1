// What `millrace connections test` runs. As a task, it finds, uses and masks a connection as any other task does.
import { dag, task } from "millrace";
import { httpHook } from "millrace/http";
import { sqlHook } from "millrace/sql";
import { withSsh } from "millrace/ssh";

type Probe = (connId: string) => Promise<unknown>;

const query: Probe = async (connId) => (await sqlHook({ connId })).getFirst("select 1");
const request: Probe = async (httpConnId) => (await httpHook({ httpConnId })).request({});
const logIn: Probe = (sshConnId) => withSsh({ sshConnId }, async () => undefined);

const PROBES = new Map([
  ["postgres", query],
  ["redshift", query],
  ["mysql", query],
  ["mariadb", query],
  ["http", request],
  ["https", request],
  ["ssh", logIn],
  ["sftp", logIn],
]);

dag("connection_test", { defaults: { executionTimeout: { seconds: 30 } } }, ({ context }) => {
  task("connect", async () => {
    const { connId, connType } = await context().connection(String(context().conf.connId));
    const probe = PROBES.get(connType);
    if (!probe) {
      throw new Error(
        `The type ${connType} can't be tested, only ${[...PROBES.keys()].join(", ")}. ` +
          "Try a task that uses it, with `millrace tasks test`.",
      );
    }
    await probe(connId);
  })();
});
