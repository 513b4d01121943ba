// The step `copies` of docs/format/grammar.md.
import { item, must } from '../refusal.js';
import { Kind, MAX_TEXT } from './copy-table.js';
import type { Step } from './step.js';

const [HEADER_WORDS, SEGMENT_WORDS] = [6, 4];
const MAX_DEPTH = 64;
const COMPLEMENT = 3;

interface Segment {
  start: number;
  end: number;
  kind: number;
  sourceBlock: number;
  source: number;
  firstPatch: number;
  endPatch: number;
}

/** The first index from `low` up to `high` for which `isPast` holds, or else `high`. */
function firstPast(low: number, high: number, isPast: (index: number) => boolean): number {
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (isPast(middle)) high = middle;
    else low = middle + 1;
  }
  return low;
}

class Table {
  readonly block: number;
  readonly textLength: number;
  private readonly segments: number;
  private readonly patches: number;
  private readonly patchesAt: number;

  constructor(private readonly bytes: Buffer) {
    must(bytes.length >= 4 * HEADER_WORDS, 'a needed frame is not a copy table');
    this.block = this.word(0);
    this.textLength = this.word(2);
    this.segments = this.word(3);
    this.patches = this.word(4);
    this.patchesAt = HEADER_WORDS + SEGMENT_WORDS * this.segments;
    const length = 4 * (this.patchesAt + this.patches) + this.word(5);
    must(length === bytes.length && this.textLength <= MAX_TEXT, 'a copy table is malformed');
  }

  segmentAt(position: number): Segment {
    const field = (index: number, which: number): number =>
      this.word(HEADER_WORDS + SEGMENT_WORDS * index + which);
    const next = firstPast(0, this.segments, (index) => field(index, 0) > position);
    must(next > 0 && position < this.textLength, 'a copy reaches outside its source');
    const isLast = next === this.segments;
    return {
      start: field(next - 1, 0),
      end: isLast ? this.textLength : field(next, 0),
      kind: field(next - 1, 1) % 4,
      sourceBlock: field(next - 1, 1) >>> 2,
      source: field(next - 1, 2),
      firstPatch: field(next - 1, 3),
      endPatch: isLast ? this.patches : field(next, 3),
    };
  }

  newBytes(from: number, count: number): Buffer {
    const start = 4 * (this.patchesAt + this.patches) + from;
    must(start + count <= this.bytes.length, 'the new bytes run out');
    return this.bytes.subarray(start, start + count);
  }

  /** Applies a segment's patches to the part of it that starts at `position`. */
  patch({ firstPatch, endPatch }: Segment, position: number, part: Buffer): void {
    must(endPatch <= this.patches, 'the patches run out');
    const placeOf = (index: number): number => (this.word(this.patchesAt + index) >>> 8) - position;
    let index = firstPast(firstPatch, endPatch, (one) => placeOf(one) >= 0);
    for (; index < endPatch && placeOf(index) < part.length; index++) {
      part[placeOf(index)] = item(part, placeOf(index)) ^ this.word(this.patchesAt + index);
    }
  }

  private word(index: number): number {
    return this.bytes.readUInt32LE(4 * index);
  }
}

export function copies({ body, size, needs }: Step): Buffer {
  const own = new Table(item(needs, 0)());
  const needOfBlock = new Map(needs.map((need) => [new Table(need()).block, need]));
  const inOrder = [...needOfBlock.keys()].every((block) => block <= own.block);
  must(inOrder && needOfBlock.size === needs.length, 'the needed tables do not fit together');
  must(body.length === 0 && own.textLength === size, 'a text does not fit its table');

  /** Fills `target` with a block's text from `position` on. */
  const expand = (block: number, position: number, target: Buffer, depth: number): void => {
    const need = needOfBlock.get(block);
    must(need && depth <= MAX_DEPTH, 'a copy leads nowhere');
    const table = new Table(need());
    for (let done = 0; done < target.length;) {
      const segment = table.segmentAt(position + done);
      const { start, kind, sourceBlock, source } = segment;
      const part = target.subarray(done, segment.end - position);
      const skipped = position + done - start;
      if (kind === Kind.new) {
        part.set(table.newBytes(source + skipped, part.length));
      } else if (kind === Kind.reversed) {
        expand(sourceBlock, source - skipped - part.length + 1, part, depth + 1);
        part.reverse().forEach((base, at) => (part[at] = base ^ COMPLEMENT));
      } else {
        must(kind === Kind.forward, 'there is no such kind of segment');
        const period = sourceBlock === block && source < start ? start - source : Infinity;
        const phase = skipped % period;
        expand(sourceBlock, source + phase, part.subarray(0, period - phase), depth + 1);
        if (part.length > period - phase) {
          expand(sourceBlock, source, part.subarray(period - phase, period), depth + 1);
        }
        for (let at = period; at < part.length; at++) part[at] = part[at - period] ?? 0;
      }
      if (kind !== Kind.new) table.patch(segment, position + done, part);
      done += part.length;
    }
  };
  const text = Buffer.alloc(size);
  expand(own.block, 0, text, 0);
  return text;
}
