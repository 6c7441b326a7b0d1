import { createHash } from "node:crypto";

/** A stream of choices that follows from a seed and a name, so that no part's timing changes another's choices. */
export class Random {
  readonly #name: string;
  #drawn = 0;

  constructor(seed: number, name: string) {
    this.#name = `${seed} ${name}`;
  }

  between(least: number, below: number): number {
    const bytes = createHash("sha256").update(`${this.#name} ${this.#drawn++}`).digest();
    return least + (bytes.readUInt32BE() / 2 ** 32) * (below - least);
  }

  pick<Item>(items: readonly Item[]): Item {
    return items[Math.floor(this.between(0, items.length))] as Item;
  }

  /** Deals shuffled decks, so that even a short run meets every item. */
  *deal<Item>(deck: readonly Item[]): Generator<Item, never> {
    for (;;) {
      const cards = deck.map((item) => ({ item, place: this.between(0, 1) }));
      yield* cards.sort((a, b) => a.place - b.place).map(({ item }) => item);
    }
  }
}
