export interface Line {
  lineNumber: number;
  loggedAt: string;
  line: string;
}

export interface LogState {
  /** By line number less one, with holes where nothing has been read. It is filled in place. */
  lines: readonly (Line | undefined)[];
  /** The highest line number that is known to exist. */
  count: number;
  error: Error | null;
}

type Read = (afterLine: number, maxLines: number) => Promise<Line[]>;

const pageSize = 1000;
const pagesPerRequest = 10;

/** One try's log, read only where someone looks, so that a long one opens as fast as a short one. */
export class LogStore {
  readonly #read: Read;
  readonly #lines: (Line | undefined)[] = [];
  /** For each page, the last line that was asked for, and the request. */
  readonly #asked = new Map<number, { last: number; done: Promise<void> }>();
  readonly #listeners = new Set<() => void>();
  #state: LogState;

  constructor(read: Read, count: number) {
    this.#read = read;
    this.#state = { lines: this.#lines, count: 0, error: null };
    this.grow(count);
  }

  state = (): LogState => this.#state;

  subscribe = (listener: () => void): (() => void) => {
    this.#listeners.add(listener);
    return () => this.#listeners.delete(listener);
  };

  /** The log is now known to have at least this many lines. */
  grow(count: number): void {
    if (count <= this.#state.count) return;
    this.#lines.length = count;
    this.#publish({ count });
  }

  /** Lines may come in any order, and more than once. */
  add(lines: Line[]): void {
    for (const line of lines) this.#lines[line.lineNumber - 1] ??= line;
    this.#publish({ count: this.#lines.length, error: null });
  }

  /** Reads what is missing of these lines. A failure is also kept in the state, and the next call tries again. */
  async load(first: number, last: number): Promise<void> {
    const lastPage = Math.floor((Math.min(last, this.#state.count) - 1) / pageSize);
    for (let page = Math.floor((Math.max(first, 1) - 1) / pageSize); page <= lastPage; page++) {
      let end = page;
      while (end <= lastPage && end < page + pagesPerRequest && this.#isWanting(end)) end++;
      if (end > page) this.#ask(page, end);
      await this.#asked.get(page)?.done;
    }
  }

  #endOf(page: number): number {
    return Math.min((page + 1) * pageSize, this.#state.count);
  }

  #isWanting(page: number): boolean {
    const end = this.#endOf(page);
    if ((this.#asked.get(page)?.last ?? 0) >= end) return false;
    return this.#lines.slice(page * pageSize, end).includes(undefined);
  }

  #ask(firstPage: number, endPage: number): void {
    const pages = Array.from({ length: endPage - firstPage }, (_, offset) => firstPage + offset);
    const done = this.#read(firstPage * pageSize, pages.length * pageSize).then(
      (lines) => this.add(lines),
      (error: Error) => {
        for (const page of pages) this.#asked.delete(page);
        this.#publish({ error });
        throw error;
      },
    );
    for (const page of pages) this.#asked.set(page, { last: this.#endOf(page), done });
  }

  #publish(changes: Partial<LogState>): void {
    this.#state = { ...this.#state, ...changes };
    for (const listener of this.#listeners) listener();
  }
}
