const UINT32_RANGE = 2 ** 32;

/** Seeded numbers from a 32-bit xorshift generator: the same on every machine. */
export class Random {
  #state: number;

  constructor(seed: number) {
    this.#state = Math.imul(seed + 1, 0x9e3779b1) | 1;
  }

  #next(): number {
    let state = this.#state;
    state ^= state << 13;
    state ^= state >>> 17;
    state ^= state << 5;
    return (this.#state = state);
  }

  between(least: number, most: number): number {
    return least + ((this.#next() >>> 0) / UINT32_RANGE) * (most - least);
  }

  below(limit: number): number {
    return Math.floor(this.between(0, limit));
  }

  /** Close to normal, with mean 0 and deviation 1: the sum of four random bytes. */
  normal(): number {
    const MEAN = 510;
    const DEVIATION = 147.8;
    const bits = this.#next();
    const sum = (bits & 0xff) + ((bits >>> 8) & 0xff) + ((bits >>> 16) & 0xff) + (bits >>> 24);
    return (sum - MEAN) / DEVIATION;
  }
}
