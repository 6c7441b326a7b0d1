// A spreadsheet runs a cell that starts with = + - or @, and takes it as text after an apostrophe.
// Where the separator is a semicolon, a cell also starts after each of those.
const FORMULA = String.raw`(?=['" ]*[-=+@－＝＋＠])`;

export function escapeFormulas(text: string): string {
  return text.replace(new RegExp(`(^|;)${FORMULA}`, "g"), "$1'");
}

export function unescapeFormulas(text: string): string {
  return text.replace(new RegExp(`(^|;)'${FORMULA}`, "g"), "$1");
}
