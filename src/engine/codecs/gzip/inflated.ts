import type { ByteSource } from '../../layout/byte-source.js';
import { BrokenGzip } from './member.js';
import { FILE_START, contentOf, readStretches, type Checkpoint, type Stretch } from './stretch.js';

/** Small steps waste little when only a header is wanted, and stay in the processor's cache. */
const STEP_BYTES = 256 * 1024;
const MAX_CHECKPOINTS = 256;

/** Reads a gzip file for its content alone, with no regard to where its blocks end. */
export function readContent(file: ByteSource, from = FILE_START): Generator<Stretch, void> {
  return readStretches(file, from, STEP_BYTES, 2 * STEP_BYTES);
}

/** What one pass over a gzip file finds. Plain data. */
export interface GzipIndex {
  contentBytes: number;
  /** In order, from the start of the file. */
  checkpoints: Checkpoint[];
}

/** Keeps a bounded number of evenly spaced checkpoints of the stretches that it is shown. */
export class GzipIndexer {
  readonly index: GzipIndex = { contentBytes: 0, checkpoints: [FILE_START] };
  private spacing = 1;
  private seen = 0;

  add({ next }: Stretch): void {
    const { index } = this;
    index.contentBytes = next.contentOffset;
    if (++this.seen % this.spacing === 0) index.checkpoints.push(next);
    if (index.checkpoints.length <= MAX_CHECKPOINTS) return;
    index.checkpoints = index.checkpoints.filter((_, at) => at % 2 === 0);
    this.spacing *= 2;
  }
}

/** The content of a gzip file, inflated on demand. Reading forwards is cheapest. */
export class InflatedSource implements ByteSource {
  readonly size: number;
  private steps: Iterator<Stretch, void> | undefined;
  private step: Uint8Array = new Uint8Array();
  private stepOffset = 0;

  constructor(
    private readonly file: ByteSource,
    private readonly index: GzipIndex,
  ) {
    this.size = index.contentBytes;
  }

  read(offset: number, length: number): Uint8Array {
    const bytes = Buffer.allocUnsafe(Math.max(0, Math.min(length, this.size - offset)));
    this.readInto(bytes, offset);
    return bytes;
  }

  readInto(target: Uint8Array, offset: number): void {
    for (let done = 0; done < target.length;) {
      const from = this.seek(offset + done);
      const part = this.step.subarray(from, from + target.length - done);
      target.set(part, done);
      done += part.length;
    }
  }

  /** Moves to the step that holds `offset`, and returns its place there. */
  private seek(offset: number): number {
    const nearest =
      this.index.checkpoints.findLast(({ contentOffset }) => contentOffset <= offset) ?? FILE_START;
    const stepEnd = this.stepOffset + this.step.length;
    if (!this.steps || offset < this.stepOffset || nearest.contentOffset > stepEnd) {
      this.steps = readContent(this.file, nearest);
      [this.step, this.stepOffset] = [new Uint8Array(), nearest.contentOffset];
    }
    while (offset >= this.stepOffset + this.step.length) {
      const { done, value } = this.steps.next();
      if (done) throw new BrokenGzip('it holds less than it did when it was first read');
      this.stepOffset += this.step.length;
      this.step = contentOf(value);
    }
    return offset - this.stepOffset;
  }
}
