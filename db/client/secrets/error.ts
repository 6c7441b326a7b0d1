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
