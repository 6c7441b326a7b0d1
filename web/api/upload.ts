/** The bytes of a file that was sent as base64. `refuse` makes the error that its caller's API reports. */
export function uploadedBytes(base64: string, refuse: (message: string) => Error): Buffer {
  // Buffer would drop what isn't base64, and read the rest as a file.
  if (/[^\w\s+/=-]/.test(base64)) throw refuse("The file's bytes must be given as base64.");
  return Buffer.from(base64, "base64");
}
