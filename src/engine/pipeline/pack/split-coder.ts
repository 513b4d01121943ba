// A container may hold genomes among other things, so its pieces go to two coders.
import type { Coder, FileSink, Piece } from '../../codecs/coder.js';
import type { FileTally } from '../../codecs/file-tally.js';

interface OwnedBlock {
  coder: Coder;
  block: unknown;
}

/** Gives `own` the pieces that it takes, and `other` the rest. */
export class SplitCoder implements Coder<OwnedBlock> {
  constructor(
    private readonly own: Coder,
    private readonly other: Coder,
    private readonly isOwn: (piece: Piece) => boolean,
  ) {}

  /** A collection's memory is budgeted for this many blocks. */
  get width(): number {
    return this.own.width;
  }

  open(file: FileTally, longBytes?: number): FileSink<OwnedBlock> {
    const [own, other] = [this.own.open(file, longBytes), this.other.open(file, longBytes)];
    const ofBoth = (step: 'start' | 'keep' | 'discard') => () =>
      this.owned(own[step](), other[step]());
    const reservedAsOwn: boolean[] = [];
    return {
      reserve: (piece) => {
        const isOwn = this.isOwn(piece);
        reservedAsOwn.push(isOwn);
        return (isOwn ? own : other).reserve(piece);
      },
      take: (checksum) =>
        reservedAsOwn.shift()
          ? this.owned(own.take(checksum), [])
          : this.owned([], other.take(checksum)),
      start: ofBoth('start'),
      keep: ofBoth('keep'),
      discard: ofBoth('discard'),
    };
  }

  flush(): OwnedBlock[] {
    return this.owned(this.own.flush(), this.other.flush());
  }

  encode({ coder, block }: OwnedBlock): Promise<unknown> {
    return coder.encode(block);
  }

  append({ coder, block }: OwnedBlock, coded: unknown): void {
    coder.append(block, coded);
  }

  forgetFrom(frame: number): void {
    this.own.forgetFrom?.(frame);
  }

  measures(): Record<string, number> {
    return this.own.measures?.() ?? {};
  }

  async close(): Promise<void> {
    await this.own.close?.();
  }

  private owned(own: unknown[], other: unknown[]): OwnedBlock[] {
    return [
      ...own.map((block) => ({ coder: this.own, block })),
      ...other.map((block) => ({ coder: this.other, block })),
    ];
  }
}
