// "millrace/http". See docs/integrations/http.md.
import {
  defer,
  defineOperator,
  defineSensor,
  type OptionSpec,
  type SensorOptions,
  toMilliseconds,
} from "../../index.ts";
import { type Client, clientFor, type HttpAccess, pagesOf, type Paging, waitAskedBy } from "./client.ts";
import { BODY, ENDPOINT } from "./markup.ts";
import type { HttpRequest } from "./request.ts";
import type { HttpResponse } from "./send.ts";

export type { HttpAccess, HttpRequest, HttpResponse, Paging };

const LARGEST_XCOM = 16 * 2 ** 20;

export interface HttpHook {
  /** Rejects for a status from 400 on, unless it is in `allowedStatuses`. The method is GET unless one is given. */
  request(request: HttpRequest & { allowedStatuses?: readonly number[] }): Promise<HttpResponse>;
  /** Fetches each page when it is asked for. */
  pages(request: HttpRequest & Paging): AsyncIterable<HttpResponse>;
}

async function requestOnce(client: Client, request: HttpRequest): Promise<HttpResponse> {
  return (await pagesOf(client, request).next()).value as HttpResponse;
}

/** For use inside a task. */
export async function httpHook(access: HttpAccess = {}): Promise<HttpHook> {
  const client = await clientFor(access);
  return {
    request: (request) => requestOnce({ ...client, allowedStatuses: request.allowedStatuses }, request),
    pages: (request) => pagesOf(client, request),
  };
}

const ACCESS_OPTIONS = {
  httpConnId: { kind: "text", knownAs: ["connId"] },
  maxResponseBytes: { kind: "number" },
  endpoint: { kind: "text", markup: ENDPOINT, knownAs: ["url"] },
  method: { kind: "text" },
  json: { kind: "any" },
  headers: { kind: "object" },
  responseCheck: { kind: "function" },
} satisfies Record<string, OptionSpec>;

export interface HttpOptions extends HttpAccess, HttpRequest, Paging {
  /** A false result fails the task. It gets each page. */
  responseCheck?: (response: HttpResponse) => unknown;
  /** Makes the XCom of each page. Default: its text. */
  responseFilter?: (response: HttpResponse) => unknown;
  logResponse?: boolean;
}

/** Makes a request, which is a POST unless `method` says otherwise. Its XCom is the body, or with paging a list of them. */
export const http = defineOperator<HttpOptions, unknown>({
  name: "http",
  options: {
    ...ACCESS_OPTIONS,
    data: { kind: "any", markup: BODY, knownAs: ["body", "requestParams"] },
    responseFilter: { kind: "function" },
    logResponse: { kind: "boolean" },
    paginationFunction: { kind: "function" },
    followNextLinks: { kind: "boolean" },
    maxPages: { kind: "number" },
  },
  validate({ data }) {
    if (data != null && typeof data !== "string" && (typeof data !== "object" || Array.isArray(data)))
      throw new Error("data must be text or an object. Give any other body as json.");
  },
  async execute(options) {
    const { responseCheck, responseFilter = ({ text }: HttpResponse) => text } = options;
    const client = { ...(await clientFor(options, options.endpoint)), mayDefer: true };
    const results: unknown[] = [];
    let size = 0;
    for await (const response of pagesOf(client, { method: "POST", ...options })) {
      if (options.logResponse) console.log(response.text);
      if (responseCheck && !(await responseCheck(response)))
        throw new Error("The response did not pass responseCheck.");
      const result = await responseFilter(response);
      if (!options.paginationFunction && !options.followNextLinks) return result;
      results.push(result ?? null);
      if ((size += JSON.stringify(result ?? null).length) > LARGEST_XCOM)
        throw new Error(
          "The pages are over an XCom's limit of 16 MiB. Store each in a responseFilter, or use httpHook.",
        );
    }
    return results;
  },
});

export interface HttpSensorOptions extends HttpAccess, Omit<HttpRequest, "data"> {
  /** The query, or for other methods than GET and HEAD the form. */
  requestParams?: Record<string, unknown>;
  /** Something true ends the wait, and is the XCom. */
  responseCheck?: (response: HttpResponse) => unknown;
  /** Statuses that mean "not yet". Default: 404. */
  responseErrorCodesAllowlist?: readonly (number | string)[];
}

/** Waits until a request, by default a GET, succeeds and passes `responseCheck`. */
export const httpSensor = defineSensor<HttpSensorOptions, unknown>({
  name: "httpSensor",
  options: {
    ...ACCESS_OPTIONS,
    requestParams: { kind: "object", knownAs: ["data"] },
    responseErrorCodesAllowlist: { kind: "any" },
  },
  async check(options: HttpSensorOptions & SensorOptions, context) {
    const notYet = [options.responseErrorCodesAllowlist ?? 404, 429].flat().map(Number);
    const client = { ...(await clientFor(options, options.endpoint)), allowedStatuses: notYet };
    const response = await requestOnce(client, { ...options, data: options.requestParams });
    if (!notYet.includes(response.status))
      return options.responseCheck ? options.responseCheck(response) : true;

    const { interval = { minutes: 1 }, timeout = { days: 7 } } = options;
    const leftMs = context.firstStartedAt.toMillis() + toMilliseconds(timeout) - context.now.toMillis();
    const milliseconds = Math.min(waitAskedBy(response, 0) ?? 0, leftMs);
    return (
      milliseconds > toMilliseconds(interval) &&
      defer({ delay: { milliseconds }, state: context.resume?.state })
    );
  },
});
