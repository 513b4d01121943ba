import { copyBytes } from '../base/bytes.js';
import { inPlaceOf, type ByteSource, type Probe } from '../layout/byte-source.js';
import {
  BrokenWrapping,
  FILE_START,
  newContent,
  type Checkpoint,
  type Segment,
  type Wrapper,
} from './wrapper.js';

/** Small steps waste little when only a header is wanted, and stay in the processor's cache. */
const STEP_BYTES = 256 * 1024;
const SPARE_BYTES = 1024;
const MAX_CHECKPOINTS = 256;
/** Those of the latest steps are kept too, as a container's reader often goes back a little. */
const RECENT_CHECKPOINTS = 64;

/** Reads a wrapped file for its content alone. Knowing that there is little of that saves memory. */
export function readContent(
  wrapper: Wrapper,
  file: ByteSource,
  contentBytes = Infinity,
  from = FILE_START,
): Iterable<Segment> {
  const room = Math.min(2 * STEP_BYTES, contentBytes + wrapper.historyBytes + SPARE_BYTES);
  return wrapper.read(file, from, STEP_BYTES, Buffer.allocUnsafeSlow(room));
}

/** Keeps a bounded number of evenly spaced checkpoints, of those that it is shown. */
export class Checkpoints {
  kept = [FILE_START];
  private furthest = FILE_START;
  private spacing = 1;
  private seen = 0;

  add(point: Checkpoint): void {
    if (point.fileOffset <= this.furthest.fileOffset) return;
    this.furthest = point;
    if (++this.seen % this.spacing === 0) this.kept.push(point);
    if (this.kept.length <= MAX_CHECKPOINTS) return;
    this.kept = this.kept.filter((_, index) => index % 2 === 0);
    this.spacing *= 2;
  }

  before(offset: number): Checkpoint {
    return this.kept.findLast(({ contentOffset }) => contentOffset <= offset) ?? FILE_START;
  }
}

/** The content of a wrapped file, unwrapped on demand. Reading forwards is cheapest. */
export class ContentSource implements ByteSource {
  readonly size: number;
  private readonly checkpoints = new Checkpoints();
  private readonly recent: Checkpoint[] = [];
  private steps: Iterator<Segment> | undefined;
  private step: Uint8Array = new Uint8Array();
  private stepOffset = 0;

  /** Without a size, it reads the whole file to learn it. Throws `BrokenWrapping`. */
  constructor(
    private readonly wrapper: Wrapper,
    private readonly file: ByteSource,
    size?: number,
    mostBytes = Infinity,
  ) {
    this.size = size ?? 0;
    for (const { next } of size === undefined ? readContent(wrapper, file) : []) {
      this.checkpoints.add(next);
      if ((this.size = next.contentOffset) > mostBytes) break;
    }
    if (this.size > mostBytes) throw new BrokenWrapping('it holds too much for its size');
  }

  /** Takes checkpoints that another reader has found, in order. */
  knowing(points: Checkpoint[]): this {
    for (const point of points) this.remember(point);
    return this;
  }

  readonly read = (offset: number, length: number): Uint8Array => {
    const bytes = Buffer.allocUnsafe(Math.max(0, Math.min(length, this.size - offset)));
    return bytes.subarray(0, this.readInto(bytes, offset));
  };

  /** Fills `target`, or as much of it as there is content. */
  readInto(target: Uint8Array, offset: number): number {
    let done = 0;
    while (done < target.length && this.seek(offset + done)) {
      const from = offset + done - this.stepOffset;
      const part = this.step.subarray(from, from + target.length - done);
      copyBytes(part, target, done);
      done += part.length;
    }
    return done;
  }

  private remember(point: Checkpoint): void {
    this.checkpoints.add(point);
    if (this.recent.push(point) > RECENT_CHECKPOINTS) this.recent.shift();
  }

  /** Moves to the step that holds `offset`, if there is one. */
  private seek(offset: number): boolean {
    const nearest = this.recent.reduce(
      (best, one) =>
        one.contentOffset <= offset && one.contentOffset > best.contentOffset ? one : best,
      this.checkpoints.before(offset),
    );
    const stepEnd = this.stepOffset + this.step.length;
    if (!this.steps || offset < this.stepOffset || nearest.contentOffset > stepEnd) {
      this.steps = readContent(this.wrapper, this.file, this.size, nearest)[Symbol.iterator]();
      [this.step, this.stepOffset] = [new Uint8Array(), nearest.contentOffset];
    }
    // A step that fails leaves the reader spent and its memory overwritten.
    const { steps } = this;
    this.steps = undefined;
    while (offset >= this.stepOffset + this.step.length) {
      const { done, value } = steps.next();
      if (done) return false;
      this.remember(value.next);
      this.stepOffset += this.step.length;
      this.step = newContent(value);
    }
    this.steps = steps;
    return true;
  }
}

/** A wrapped file's content in the file's place, so that it can be recognised. */
export function asContentOf(wrapper: Wrapper, file: Probe, content: ByteSource): Probe {
  return { ...inPlaceOf(file, content), name: wrapper.contentName(file.name) };
}
