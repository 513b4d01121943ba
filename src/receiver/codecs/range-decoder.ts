// The range decoder of docs/format/grammar.md.
import { must } from '../refusal.js';

const CERTAIN = 65_536;
const EVEN = CERTAIN / 2;
const MAX_SEEN = 1023;
const IMPLIED_ZEROS = 3;
const EXPONENT_BITS = 5;

/** A family of adaptive models, one for each context of up to two values. */
export type Models = (first?: number | boolean, second?: number | boolean) => number;

function byContext(make: () => () => number): Models {
  const models: (() => number)[][] = [];
  return (first = 0, second = 0) => ((models[Number(first)] ??= [])[Number(second)] ??= make())();
}

export class RangeDecoder {
  private low = 0;
  private high = 2 ** 32 - 1;
  private value = 0;
  private position = 0;

  constructor(private readonly body: Buffer) {
    while (this.position < 4) this.shiftIn();
  }

  finish(): void {
    must(this.position === this.body.length + IMPLIED_ZEROS, 'a range-coded stream ends badly');
  }

  plain(count: number): number {
    let value = 0;
    for (let done = 0; done < count; done++) value = 2 * value + this.decode(EVEN);
    return value;
  }

  bits(): Models {
    return byContext(() => this.bit());
  }

  trees(depth: number): Models {
    return byContext(() => this.tree(depth));
  }

  numbers(modelledBits: number): Models {
    return byContext(() => {
      const exponents = this.tree(EXPONENT_BITS);
      const mantissas: (() => number)[] = [];
      return () => {
        const exponent = exponents();
        const topBits = Math.min(exponent, modelledBits);
        const top = (mantissas[exponent] ??= this.tree(topBits))();
        const restBits = exponent - topBits;
        return 2 ** exponent + top * 2 ** restBits + this.plain(restBits) - 1;
      };
    });
  }

  private tree(depth: number): () => number {
    const nodes: (() => number)[] = [];
    return () => {
      let node = 1;
      while (node < 1 << depth) node = 2 * node + (nodes[node] ??= this.bit())();
      return node - (1 << depth);
    };
  }

  private bit(): () => number {
    let chance = EVEN;
    let seen = 0;
    return () => {
      const bit = this.decode(chance);
      const rate = Math.floor(CERTAIN / (seen + 2));
      chance += bit ? ((CERTAIN - 1 - chance) * rate) >> 16 : -((chance * rate) >> 16);
      seen = Math.min(seen + 1, MAX_SEEN);
      return bit;
    };
  }

  private decode(chance: number): number {
    const split = this.low + Math.floor(((this.high - this.low) * chance) / CERTAIN);
    const bit = this.value <= split ? 1 : 0;
    if (bit) this.high = split;
    else this.low = split + 1;
    while (this.low >>> 24 === this.high >>> 24) {
      this.low = (this.low << 8) >>> 0;
      this.high = ((this.high << 8) | 0xff) >>> 0;
      this.shiftIn();
    }
    return bit;
  }

  private shiftIn(): void {
    must(this.position < this.body.length + IMPLIED_ZEROS, 'a range-coded stream runs out');
    this.value = ((this.value << 8) | (this.body[this.position++] ?? 0)) >>> 0;
  }
}
