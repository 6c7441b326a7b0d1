import type { HonoRequest } from "hono";
import { Refusal } from "./refusal.ts";

export interface PasswordLogin {
  username: string;
  password: string;
}

export async function readPasswordLogin(request: HonoRequest<string>): Promise<PasswordLogin> {
  const { username, password } = Object(await readBody(request)) as Record<string, unknown>;
  if (!username || !password) throw new Refusal(400, "Username and password must be provided");
  if (!isText(username) || !isText(password)) {
    throw new Refusal(422, "The username and the password must be text, without NUL characters");
  }
  return { username, password };
}

function isText(value: unknown): value is string {
  return typeof value === "string" && !value.includes("\0");
}

function readBody(request: HonoRequest<string>): Promise<unknown> {
  const type = request.header("content-type")?.split(";")[0]?.trim().toLowerCase() ?? "application/json";
  const refuse = (): never => {
    throw new Refusal(422, `The body is not valid ${type}`);
  };
  if (type === "application/json") return request.json().catch(refuse);
  if (type === "application/x-www-form-urlencoded") {
    return request.text().then((text) => Object.fromEntries(new URLSearchParams(text)), refuse);
  }
  throw new Refusal(415, "Send application/json or application/x-www-form-urlencoded");
}
