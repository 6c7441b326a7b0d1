export interface Argument {
  value: Expression;
  /** A keyword, or `*` or `**` for unpacking. */
  name?: string;
}

export interface FilterCall {
  name: string;
  args: Argument[];
}

export type Expression = { line: number } & (
  | { kind: "literal"; value: null | boolean | bigint | number | string }
  | { kind: "name"; name: string }
  | { kind: "list" | "tuple"; items: Expression[] }
  | { kind: "dict"; entries: [Expression, Expression][] }
  | { kind: "attribute"; subject: Expression; name: string }
  | { kind: "item"; subject: Expression; key: Expression }
  | { kind: "slice"; subject: Expression; bounds: Expression[] }
  | { kind: "call"; subject: Expression; args: Argument[] }
  | ({ kind: "filter" | "test"; subject: Expression } & FilterCall)
  | { kind: "unary"; operator: string; subject: Expression }
  | { kind: "binary"; operator: string; left: Expression; right: Expression }
  | { kind: "compare"; first: Expression; rest: [string, Expression][] }
  | { kind: "conditional"; condition: Expression; value: Expression; otherwise?: Expression }
);

/** What an assignment writes to: a name, a namespace's attribute, or several to unpack into. */
export type Assignee = { name: string; attribute?: string } | Assignee[];

export interface MacroDefinition {
  name: string;
  parameters: { name: string; fallback?: Expression }[];
  body: Statement[];
  /** Whether the body reads `varargs` or `kwargs`, and so accepts extra arguments. */
  takesVarargs: boolean;
  takesKwargs: boolean;
}

export interface Loop {
  assignee: Assignee;
  items: Expression;
  condition?: Expression;
  recursive: boolean;
  body: Statement[];
  otherwise: Statement[];
}

export type Statement = { line: number } & (
  | { kind: "text"; text: string }
  | { kind: "print" | "do"; value: Expression }
  | { kind: "if"; condition: Expression; body: Statement[]; otherwise: Statement[] }
  | ({ kind: "for" } & Loop)
  | { kind: "set"; assignee: Assignee; value: Expression }
  | { kind: "block"; assignee?: Assignee; filters: FilterCall[]; body: Statement[] }
  | { kind: "with"; bindings: [Assignee, Expression][]; body: Statement[] }
  | { kind: "macro"; macro: MacroDefinition }
  | { kind: "call"; subject: Expression; args: Argument[]; caller: MacroDefinition }
);
