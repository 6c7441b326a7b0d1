// What moto doesn't do: refuse a key, throttle, and take time to start an instance. After AWS's API references.
import { text } from "node:stream/consumers";
import { serve } from "../../cloud/test-support/stand-in.ts";

const KEY_ID = "AKIASTANDIN";

const REFUSALS = {
  key: {
    s3: [403, "InvalidAccessKeyId", "The AWS Access Key Id you provided does not exist in our records."],
    ec2: [401, "AuthFailure", "AWS was not able to validate the provided access credentials"],
    secretsmanager: [
      400,
      "UnrecognizedClientException",
      "The security token included in the request is invalid.",
    ],
  },
  rate: {
    s3: [503, "SlowDown", "Please reduce your request rate."],
    ec2: [503, "RequestLimitExceeded", "Request limit exceeded."],
    secretsmanager: [400, "ThrottlingException", "Rate exceeded"],
  },
} as const;

export async function startAws() {
  /** An instance's id lists the states that it goes through, one for each look: `stopped.pending.running`. */
  const looks = new Map<string, number>();
  const actions: string[] = [];

  function ec2(form: URLSearchParams) {
    const [action, id] = [form.get("Action"), form.get("InstanceId.1")!];
    const states = id.split(".");
    const seen = looks.get(id) ?? 0;
    const stateAt = (look: number) => states[Math.min(look, states.length - 1)];
    if (action !== "DescribeInstances") {
      actions.push(`${action} ${id} while ${stateAt(seen - 1)}`);
      return `<${action}Response/>`;
    }
    looks.set(id, seen + 1);
    const instance = `<instanceId>${id}</instanceId><instanceState><name>${stateAt(seen)}</name></instanceState>`;
    return `<${action}Response><reservationSet><item><instancesSet><item>${instance}</item></instancesSet></item></reservationSet></${action}Response>`;
  }

  const server = await serve(async (request, response) => {
    const body = await text(request);
    const [, keyId, service] =
      /Credential=(\w+)\/\d+\/[\w-]+\/(\w+)/.exec(request.headers.authorization ?? "") ?? [];
    if (keyId === KEY_ID) return response.end(ec2(new URLSearchParams(body)));
    if (keyId === "AKIAPROXY") return response.writeHead(429).end();
    const [status, code, message] = REFUSALS[keyId === "AKIABUSY" ? "rate" : "key"][service as "s3"];
    const error = `<Error><Code>${code}</Code><Message>${message}</Message></Error>`;
    const bodies = {
      s3: error,
      ec2: `<Response><Errors>${error}</Errors></Response>`,
      secretsmanager: JSON.stringify({ __type: code, message }),
    };
    return response.writeHead(status).end(bodies[service as "s3"]);
  });

  return {
    ...server,
    actions,
    /** The key AKIABUSY is throttled, AKIAPROXY gets a bare 429, and any other but the default is unknown. */
    connection: (login = KEY_ID, endpoint = server.url) => ({
      conn_type: "aws",
      login,
      password: "dummy-aws-secret",
      extra: {
        endpoint_url: endpoint,
        region_name: "eu-west-1",
        config_kwargs: { retries: { max_attempts: 0 } },
      },
    }),
  };
}
