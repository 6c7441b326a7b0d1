import type { SqlDialect } from "../../index.ts";

const PART = /"((?:[^"]|"")+)"|`((?:[^`]|``)+)`|([^.]+)/g;

export function quoteName(name: string, dialect: SqlDialect): string {
  const quote = dialect === "postgres" ? '"' : "`";
  return quote + name.replaceAll(quote, quote + quote) + quote;
}

/** Quotes a name as it would be typed in SQL, such as `sales.Orders` or `"Q1 orders"`. It can't be anything but a name. */
export function typedName(given: string, dialect: SqlDialect): string {
  const parts = Array.from(given.trim().matchAll(PART), ([, double, back, bare = ""]) => {
    const folds = dialect === "postgres" && /^[\w$\u0080-\uffff]+$/.test(bare);
    const name = double?.replaceAll('""', '"') ?? back?.replaceAll("``", "`");
    return quoteName(
      name ?? (folds ? bare.replace(/[A-Z]/g, (letter) => letter.toLowerCase()) : bare),
      dialect,
    );
  });
  if (parts.length === 0) throw new Error("The name of a table or a column can't be empty.");
  return parts.join(".");
}
