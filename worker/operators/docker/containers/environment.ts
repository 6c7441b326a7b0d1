/** Values other than text are written as JSON, and null leaves the name out. */
export function environmentEntries(environment: Record<string, unknown> = {}): [string, string][] {
  return Object.entries(environment)
    .filter(([, value]) => value != null)
    .map(([name, value]) => [name, typeof value === "string" ? value : JSON.stringify(value)]);
}
