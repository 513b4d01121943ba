// The frames of docs/format.md, and the decoding of data frames.
import { createHash } from 'node:crypto';
import { fstatSync, readSync } from 'node:fs';
import { decodeFirst } from 'cborg';
import { decodeStep } from './codecs/transforms.js';
import { LIMITS, MIB } from './limits.js';
import { Reader, sum, times } from './readers.js';
import { asBytes, asCount, asList, item, must } from './refusal.js';

export const Kind = { data: 1, root: 2, page: 3, record: 4 };
export const DIGEST_BYTES = 16;
const SYNC_MARK = Buffer.from('c01df7a3', 'hex');
const PREFIX_BYTES = 9;
const CACHE_BYTES = 512 * MIB;

export function sha256(...parts: Buffer[]): Buffer {
  return createHash('sha256').update(Buffer.concat(parts)).digest();
}

/** Whether `bytes` end with the digest of `parts`. */
export function endsWithDigest(bytes: Buffer, ...parts: Buffer[]): boolean {
  return sha256(...parts)
    .subarray(0, DIGEST_BYTES)
    .equals(bytes.subarray(-DIGEST_BYTES));
}

export class FrameFile {
  readonly size: number;

  constructor(private readonly descriptor: number) {
    this.size = fstatSync(descriptor).size;
  }

  read(offset: number, length: number): Buffer {
    const bytes = Buffer.alloc(length);
    const whole =
      offset + length <= this.size &&
      readSync(this.descriptor, bytes, 0, length, offset) === length;
    must(whole, 'the archive is cut short');
    return bytes;
  }

  /** A frame's content and whole length, once its digest has matched. */
  frame(offset: number, kind: number): { content: Buffer; length: number } {
    const fault = `the frame at byte ${offset} is damaged`;
    const prefix = this.read(offset, PREFIX_BYTES);
    const length = prefix.readUInt32LE(SYNC_MARK.length + 1);
    const possible = length >= PREFIX_BYTES + DIGEST_BYTES && length <= LIMITS.frameBytes;
    must(possible && prefix.indexOf(markOf(kind)) === 0, fault);
    const frame = this.read(offset, length);
    const place = Buffer.alloc(8);
    place.writeBigUInt64LE(BigInt(offset));
    must(endsWithDigest(frame, place, sha256(frame.subarray(0, -DIGEST_BYTES))), fault);
    return { content: frame.subarray(PREFIX_BYTES, -DIGEST_BYTES), length };
  }

  /** The places where a frame of this kind may start, last first. */
  *scanBackwards(kind: number): Generator<number> {
    const mark = markOf(kind);
    for (let end = this.size; end > 0; end -= MIB) {
      const start = Math.max(0, end - MIB);
      let window = this.read(start, Math.min(this.size, end + mark.length - 1) - start);
      for (let at = window.lastIndexOf(mark); at >= 0; at = window.lastIndexOf(mark)) {
        yield start + at;
        window = window.subarray(0, at);
      }
    }
  }
}

function markOf(kind: number): Buffer {
  return Buffer.from([...SYNC_MARK, kind]);
}

/** Decodes data frames by number, and keeps those that were used last. */
export class DataFrames {
  private readonly cache = new Map<number, Buffer>();
  private cachedBytes = 0;

  constructor(
    private readonly file: FrameFile,
    private readonly offsets: (number | undefined)[],
  ) {}

  decoded(number: number, depth = 0): Buffer {
    const bytes = this.cache.get(number) ?? this.decode(number, depth);
    if (!this.cache.delete(number)) this.cachedBytes += bytes.length;
    this.cache.set(number, bytes);
    for (const [oldest, { length }] of this.cachedBytes > CACHE_BYTES ? this.cache : []) {
      this.cache.delete(oldest);
      if ((this.cachedBytes -= length) <= CACHE_BYTES) break;
    }
    return bytes;
  }

  private decode(number: number, depth: number): Buffer {
    const offset = this.offsets[number];
    must(offset !== undefined, `there is no frame ${number}`);
    must(depth <= LIMITS.needDepth, "frames need frames beyond the format's limits");
    const [header, rest] = decodeFirst(this.file.frame(offset, Kind.data).content) as unknown[];
    const [, , , needed, stepList] = asList(header);
    const needs = asList(needed, LIMITS.needs)
      .map((need) => asCount(need, number - 1))
      .map((need) => () => this.decoded(need, depth + 1));
    const steps = asList(stepList, LIMITS.steps).map((step) => asList(step));
    asCount(sum(steps.map(([, , size]) => asCount(size, LIMITS.stepBytes))), LIMITS.allStepsBytes);

    const bodies = new Reader(asBytes(rest));
    let next = 0;
    const decodeNext = (): Buffer => {
      const [transform, version, size, bodyBytes, inputCount] = item(steps, next++);
      const body = bodies.bytes(asCount(bodyBytes));
      const inputs = times(asCount(inputCount, LIMITS.steps), decodeNext);
      return decodeStep(transform, version, { body, inputs, size: asCount(size), needs });
    };
    const bytes = decodeNext();
    must(next === steps.length && bodies.atEnd, "a frame's steps do not fill it");
    return bytes;
  }
}
