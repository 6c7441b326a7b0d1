import { print } from "@0no-co/graphql.web";
import type { TadaDocumentNode } from "gql.tada";
import { isSafeNumber, LosslessNumber, stringify } from "lossless-json";
import { reportConnection } from "./connection.ts";

export interface Refusal {
  message: string;
  extensions?: { code?: string; hint?: string };
}

export class ApiError extends Error {
  /** One of the API's codes, such as FORBIDDEN. It is UNAVAILABLE when there was no answer, too. */
  readonly code: string | undefined;
  readonly hint: string | undefined;

  constructor({ message, extensions }: Refusal) {
    super(message);
    this.code = extensions?.code;
    this.hint = extensions?.hint;
  }
}

const unreachable: Refusal = { message: "The server can't be reached", extensions: { code: "UNAVAILABLE" } };
/** A little more than the server allows itself. */
const timeoutMs = 35_000;

/** An ended session leads to the login page, by a full load so that nothing of this user stays in memory. */
export function errorOf(refusal: Refusal): ApiError {
  const error = new ApiError(refusal);
  if (error.code === "UNAUTHENTICATED" && location.pathname !== "/login") {
    location.replace(`/login?expired&next=${encodeURIComponent(location.pathname + location.search)}`);
  }
  return error;
}

/** A number in conf or an XCom may have more digits than JavaScript keeps. A reviver is slow, so it runs only then. */
export function parseExactly(text: string): unknown {
  if (!/[\d.]{16}/.test(text)) return JSON.parse(text);
  return JSON.parse(text, (_key, value: unknown, parsed?: { source: string }) =>
    typeof value === "number" && parsed && !isSafeNumber(parsed.source)
      ? new LosslessNumber(parsed.source)
      : value,
  );
}

/** Sends one operation as the logged-in user, and throws an ApiError if any of it fails. */
export async function request<Result, Variables>(
  document: TadaDocumentNode<Result, Variables>,
  variables: NoInfer<Variables>,
): Promise<Result> {
  const { data, errors: [refusal] = [] } = await fetch("/graphql", {
    method: "POST",
    headers: { "Content-Type": "application/json" },
    body: stringify({ query: print(document), variables }),
    signal: AbortSignal.timeout(timeoutMs),
  })
    .then(async (response) => parseExactly(await response.text()) as { data?: Result; errors?: Refusal[] })
    .catch(() => ({ data: undefined, errors: [unreachable] }));
  const error = refusal || !data ? errorOf(refusal ?? unreachable) : undefined;
  reportConnection(error?.code !== "UNAVAILABLE");
  if (error) throw error;
  return data as Result;
}

export interface Page<Row> {
  nodes: Row[];
  pageInfo: { hasNextPage: boolean; endCursor: string | null };
}

/** Every row of a list that may be longer than the API's largest page. */
export async function allPages<Row>(
  load: (after: string | null) => Promise<Page<Row> | null>,
): Promise<Row[]> {
  const rows: Row[] = [];
  let page: Page<Row> | null = null;
  do {
    page = await load(page?.pageInfo.endCursor ?? null);
    rows.push(...(page?.nodes ?? []));
  } while (page?.pageInfo.hasNextPage);
  return rows;
}
