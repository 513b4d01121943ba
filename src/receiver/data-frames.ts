// The data frames of docs/format.md.
import { decodeFirst } from 'cborg';
import { decodeStep } from './codecs/transforms.js';
import { Kind, type FrameFile, type Place } from './frames.js';
import { LIMITS, MIB } from './limits.js';
import { Reader, sum, times } from './readers.js';
import { asBytes, asCount, asList, item, must, requireListed } from './refusal.js';

export const MODES = [
  'same-lane',
  'high-first',
  'residual',
  'waveform',
  'volume',
  'grammar',
  'reads',
  'zstd',
  'store',
];
const CACHE_BYTES = 512 * MIB;

/** Decodes data frames by number, and keeps those that were used last. */
export class DataFrames {
  private readonly cache = new Map<number, Buffer>();
  private cachedBytes = 0;

  constructor(
    private readonly file: FrameFile,
    private readonly places: (Place | undefined)[],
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
    const place = this.places[number];
    must(place, `there is no frame ${number}`);
    must(depth <= LIMITS.needDepth, "frames need frames beyond the format's limits");
    const [header, rest] = decodeFirst(this.file.content(place, Kind.data)) as unknown[];
    const [mode, , , needed, stepList] = asList(header);
    requireListed('mode', mode, MODES);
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
