/** Its message never holds a secret. `code` is the SQLSTATE that the database would give for the same fault. */
export class SecretsError extends Error {
  override name = "SecretsError";
  readonly code: "22023" | "55000";

  /** "input" is the caller's mistake, and "key" the installation's. */
  constructor(fault: "input" | "key", message: string) {
    super(message);
    this.code = fault === "input" ? "22023" : "55000";
  }
}

export class NoKeyError extends SecretsError {
  constructor() {
    super("key", "This database has no secret key yet. It gets one when any Millrace service starts");
  }
}
