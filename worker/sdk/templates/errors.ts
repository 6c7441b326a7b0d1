export type TemplateErrorKind =
  "TemplateSyntaxError" | "UndefinedError" | "UnsafeValueError" | "TemplateRuntimeError";

/** A fault in a template. Its name is the kind, spelt as in Jinja2 where Jinja2 has one. */
export class TemplateError extends Error {
  override name: TemplateErrorKind;
  line: number | undefined;

  constructor(kind: TemplateErrorKind, reason: string, line?: number, options?: ErrorOptions) {
    super(line === undefined ? reason : `Template line ${line}: ${reason}`, options);
    this.name = kind;
    this.line = line;
  }
}

export function fail(reason: string): never {
  throw new TemplateError("TemplateRuntimeError", reason);
}

export function failSyntax(reason: string, line: number): never {
  throw new TemplateError("TemplateSyntaxError", reason, line);
}

/** Gives an error the line that it arose on, unless it has one. */
export function atLine(error: unknown, line: number): TemplateError {
  if (error instanceof TemplateError) {
    return error.line === undefined ? new TemplateError(error.name, error.message, line) : error;
  }
  const reason = error instanceof Error ? error.message : String(error);
  return new TemplateError("TemplateRuntimeError", reason, line, { cause: error });
}
