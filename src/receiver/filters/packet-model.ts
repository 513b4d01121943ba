// The packets that a style predicts: docs/format/run-length.md.
import type { Reader } from '../readers.js';
import { must } from '../refusal.js';

const Stop = {
  anyPair: 0,
  triple: 1,
  tripleOrLastPair: 2,
  tripleInWindow: 3,
  unlessBetweenSingles: 4,
  secondPair: 5,
  secondPairInWindow: 6,
  never: 7,
} as const;

export interface Style {
  stop: number;
  crossesRows: boolean;
  pairOpens: boolean;
  pairFollowsRepeat: boolean;
  finishesRuns: boolean;
  mostRepeated: number;
  mostLiteral: number;
  givesUpRows: boolean;
}

export function readStyle(recipe: Reader): Style {
  const stop = recipe.byte();
  const style = {
    stop,
    crossesRows: recipe.bits(1) === 1,
    pairOpens: recipe.bits(1) === 1,
    pairFollowsRepeat: recipe.bits(1) === 1,
    finishesRuns: recipe.bits(1) === 1,
    mostRepeated: 128 - recipe.bits(1),
    mostLiteral: 128 - recipe.bits(1),
    givesUpRows: recipe.bits(1) === 1,
  };
  must(recipe.bits(1) === 0 && stop <= Stop.never, 'a style is unknown');
  return style;
}

export function contentBytes(header: number): number {
  if (header === 128) return 0;
  return header < 128 ? header + 1 : 257 - header;
}

export function bodyBytes(header: number): number {
  return header > 128 ? 1 : contentBytes(header);
}

export class PacketModel {
  private rowStart = 0;
  private row: Uint8Array = new Uint8Array();
  private isGivenUp = false;

  constructor(
    private readonly style: Style,
    private readonly content: Uint8Array,
    private readonly rowBytes: number,
  ) {}

  predict(position: number, followsRepeat: boolean): number {
    if (position >= this.rowStart + this.row.length) {
      const rowBytes = this.style.crossesRows ? this.content.length : this.rowBytes;
      this.rowStart = position - (position % rowBytes);
      this.row = this.content.subarray(this.rowStart, this.rowStart + rowBytes);
      this.isGivenUp = this.style.stop === Stop.never || (this.style.givesUpRows && this.grows());
    }
    const at = position - this.rowStart;
    return this.isGivenUp ? this.limitFrom(at) - at - 1 : this.choose(at, followsRepeat && at > 0);
  }

  private limitFrom(at: number): number {
    return Math.min(at + this.style.mostLiteral, this.row.length);
  }

  private isPair(at: number): boolean {
    return at + 1 < this.row.length && this.row[at] === this.row[at + 1];
  }

  private choose(at: number, followsRepeat: boolean): number {
    const { style, row } = this;
    let run = 1;
    while (run < style.mostRepeated && this.isPair(at + run - 1)) run++;
    if (followsRepeat && style.finishesRuns && this.isPair(at - 1)) return (257 - run) % 256;
    const repeatsPair =
      (followsRepeat ? style.pairFollowsRepeat : style.pairOpens) ||
      (style.stop === Stop.tripleOrLastPair && at + 2 === row.length);
    return run > 2 || (run === 2 && repeatsPair) ? 257 - run : this.literalEnd(at) - at - 1;
  }

  private literalEnd(at: number): number {
    const limit = this.limitFrom(at);
    let end = at + 1;
    while (end < limit && !(this.isPair(end) && this.stopsAt(end, limit))) end++;
    const { stop } = this.style;
    const looksOn = stop === Stop.secondPair || stop === Stop.secondPairInWindow;
    if (!looksOn || end === limit || this.isPair(end + 1)) return end;
    const sight = stop === Stop.secondPair ? this.row.length : limit;
    let second = end + 2;
    while (second < sight && !this.isPair(second)) second++;
    return second > end + 2 && second < sight ? Math.min(second, limit) : end;
  }

  private stopsAt(pair: number, limit: number): boolean {
    const isTriple = this.isPair(pair + 1);
    const isLast = pair + 2 === this.row.length;
    switch (this.style.stop) {
      case Stop.triple:
        return isTriple;
      case Stop.tripleOrLastPair:
        return isTriple || isLast;
      case Stop.tripleInWindow:
        return pair + 2 === limit || (isTriple && pair + 2 < limit);
      case Stop.unlessBetweenSingles:
        return isTriple || isLast || pair + 2 > limit || this.isPair(pair + 2);
      default:
        return true;
    }
  }

  private grows(): boolean {
    const { length } = this.row;
    let packed = 0;
    let header = 0;
    for (let at = 0; at < length; at += contentBytes(header)) {
      header = this.choose(at, header > 128);
      packed += 1 + bodyBytes(header);
    }
    return packed + (header < 128 ? 1 : 0) > length + Math.ceil(length / 128);
  }
}
