// Calls to a cloud's client. Each ends when the task is killed or the service falls silent, and names its connection.
import { type Connection, connectionError, context } from "../../index.ts";

/** For a hook that is used outside a task. Inside one, both come from its context. */
export interface Access {
  connection?: Connection;
  signal?: AbortSignal;
}

/** `work` calls `onProgress` to show that a long call is alive. */
export type Call<Client> = <Result>(
  action: string,
  work: (client: Client, signal: AbortSignal, onProgress: () => void) => Promise<Result>,
  options?: { evenIfKilled?: boolean },
) => Promise<Result>;

export interface Service<Client> {
  connect(connection: Connection): Promise<Client>;
  /** The service's own account of an error, if it answered at all. */
  explain(error: unknown): string | undefined;
}

const SILENCE_MINUTES = 5;
/** For a stopped call to tidy up in, which is less than a killed task has. */
const TIDYING_MS = 500;

async function watched<Result>(
  killed: AbortSignal | undefined,
  work: (signal: AbortSignal, onProgress: () => void) => Promise<Result>,
): Promise<Result> {
  const controller = new AbortController();
  const givenUp = Promise.withResolvers<never>();
  let timer = setTimeout(stop, SILENCE_MINUTES * 60_000);
  function stop(): void {
    controller.abort(killed?.reason ?? new Error(`no answer came for ${SILENCE_MINUTES} minutes`));
    clearTimeout(timer);
    timer = setTimeout(givenUp.reject, TIDYING_MS);
  }
  killed?.addEventListener("abort", stop);
  try {
    return await Promise.race([work(controller.signal, () => timer.refresh()), givenUp.promise]);
  } catch (error) {
    throw controller.signal.reason ?? error;
  } finally {
    clearTimeout(timer);
    killed?.removeEventListener("abort", stop);
  }
}

/** Connects at the first call. */
export function calling<Client>(service: Service<Client>, connId: string, access: Access): Call<Client> {
  const task = access.connection ? undefined : context();
  const name = (access.connection?.connId ?? connId) || undefined;
  let connection: Promise<Connection | undefined> | undefined;
  let client: Promise<Client> | undefined;

  return async (action, work, { evenIfKilled } = {}) => {
    const killed = evenIfKilled ? undefined : (access.signal ?? task?.signal);
    const found = (await (connection ??= Promise.resolve(
      access.connection ?? task?.connection(connId),
    ))) as Connection;
    killed?.throwIfAborted();
    try {
      return await watched(killed, async (signal, onProgress) => {
        client ??= service.connect(found).catch((error: unknown) => {
          client = undefined;
          throw error;
        });
        return work(await client, signal, onProgress);
      });
    } catch (error) {
      killed?.throwIfAborted();
      throw connectionError(name, action, service.explain(error) ?? error);
    }
  };
}

/** Such as `SlowDown (HTTP 503): Please reduce your request rate.` */
export function refusal(status: number, code: string | undefined, message: string | undefined): string {
  const reason = code ?? (status === 429 ? "too many requests" : "refused");
  const words = message?.replace(/\s+/g, " ").trim();
  return `${reason} (HTTP ${status})${words && words !== code ? `: ${words}` : ""}`;
}
