import { fail } from "../errors.ts";
import { type Awaitable, type Callable, type Keywords, lookup, PyObject, type Value } from "./values.ts";

export type Given = Value | undefined;

/** Lines arguments up with the named parameters. One that was left out is undefined. */
export function bind(names: string[], args: Value[], keywords: Keywords): Given[] {
  if (args.length > names.length) fail(`too many arguments; it takes (${names.join(", ")})`);
  const bound: Given[] = [...args];
  for (const [name, value] of keywords) {
    const index = names.indexOf(name);
    if (index < 0) fail(`unexpected keyword argument '${name}'; it takes (${names.join(", ")})`);
    if (index < args.length) fail(`argument '${name}' is given twice`);
    bound[index] = value;
  }
  return bound;
}

/** A function with Python's calling rules; `parameters` lists their names between spaces. */
export function define(parameters: string, body: (...args: Given[]) => Awaitable<Value>): Callable {
  const names = parameters.split(" ").filter(Boolean);
  return (args, keywords) => body(...bind(names, args, keywords));
}

/** Like `define`, for a method or filter, which also has a subject. */
export type Method<Subject> = (subject: Subject, args: Value[], keywords: Keywords) => Awaitable<Value>;

export function method<Subject>(
  parameters: string,
  body: (subject: Subject, ...args: Given[]) => Awaitable<Value>,
): Method<Subject> {
  const names = parameters.split(" ").filter(Boolean);
  return (subject, args, keywords) => body(subject, ...bind(names, args, keywords));
}

export function boundMethod<Subject>(
  methods: Record<string, Method<Subject>>,
  subject: Subject,
  name: string,
): Callable | undefined {
  const found = lookup(methods, name);
  return found && ((args, keywords) => found(subject, args, keywords));
}

class Module extends PyObject {
  readonly type: string;
  readonly attribute: (name: string) => Awaitable<Given>;

  constructor(type: string, attribute: (name: string) => Awaitable<Given>, call?: Callable) {
    super();
    this.type = type;
    this.attribute = attribute;
    this.call = call;
  }
}

/** An object with fixed attributes, or ones that are looked up on demand. */
export function object(
  type: string,
  attributes: Record<string, Value> | ((name: string) => Awaitable<Given>),
  call?: Callable,
): PyObject {
  return new Module(
    type,
    typeof attributes === "function" ? attributes : (name) => lookup(attributes, name),
    call,
  );
}
