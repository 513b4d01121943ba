// A quick look at a little of a file: whether it may be samples, of which types, and in how many channels.
import { zstdCompress } from '../../codecs/zstd/encoder.js';
import { sourceOf, type ByteSource } from '../../layout/byte-source.js';
import { sampleValues, samplesOf } from '../../layout/sample-values.js';
import type { SampleType } from '../../layout/shape.js';
import { readBuffer, sampleType } from '../reading.js';
import { MAX_CHANNELS, evenChannels } from '../recording.js';
import { codedShare } from './contest.js';
import { plainLayout, widthOf } from './sample-layout.js';

/** The least that shows a layout. */
export const MIN_INFERRED_BYTES = 4096;
const WINDOW_BYTES = 64 * 1024;
/** Where to look, as shares of the file. The later ones serve where the first is blank. */
const WINDOW_PLACES = [0.5, 0.71, 0.37];
const END_PLACE = 0.95;
/** Where a type must hold as well: a table inside a program is no recording. */
const CHECK_PLACES = [0.1, 0.9];
/** The header of a short recording may be most of its file, and is seldom longer than this. */
const LONG_HEADER_BYTES = 2 * 1024 * 1024;
const CHECK_BYTES = 32 * 1024;
/** Every sample width divides this. */
const ALIGNMENT = 24;
/** Longer periods take longer to find, so each of these is looked for only in a file that holds so many. */
const PERIODS = { short: 8 * 1024, shortInFile: 24, long: 64 * 1024, longInFile: 256 };
const MIN_PERIODS_IN_WINDOW = 8;

/** What Zstandard shrinks to less than the first share is blank, and to more than the second, noise. */
const BLANK = 0.1;
const NOISE = 0.995;
/** A model does better than a plain difference, so that may cost this much more than Zstandard. */
const MOST_EXCESS = 1.2;
/** Where it costs more, a part is coded. That may take this much more, before the right layout is known. */
const MOST_CODED_EXCESS = 1.6;
/** Bits a byte: how much more a type may cost elsewhere than in the window. */
const MOST_DRIFT = 0.75;
export const MANY_CHANNELS = 512;

/** All types are measured on a few samples, and the best of them on more. */
const PROBES = { few: 96, many: 1024 };
const FINALISTS = 8;
const MOST_TYPES = 3;
/** Bits a byte. A type that costs this much more than the best is not worth coding. */
const TYPE_MARGIN = 0.25;
const MOST_DIPS = 4;
const DIVISOR_DEPTH = 0.3;

const inBothOrders = (encoding: SampleType['encoding'], bits: SampleType['bits']): SampleType[] =>
  [false, true].map((bigEndian) => sampleType(encoding, bits, bigEndian));

/** Of two types that cost the same, the earlier wins. */
const TYPES = [
  sampleType('unsigned', 8),
  sampleType('signed', 8),
  ...inBothOrders('signed', 16),
  ...inBothOrders('unsigned', 16),
  ...inBothOrders('signed', 24),
  ...inBothOrders('signed', 32),
  ...inBothOrders('float', 32),
  ...inBothOrders('float', 64),
];

export interface Window {
  /** Where it lies in its source: a multiple of every sample width. */
  start: number;
  bytes: Buffer;
  /** How unlike its bytes are to those a lag before them, by lag. */
  costs: Uint32Array;
}

/** A way to read the window as numbers. */
export interface Typing {
  sample: SampleType;
  /** Where the first whole sample starts, in the window and in its source. */
  phase: number;
  /** What a byte costs, when samples are predicted from their best neighbour. */
  bits: number;
}

export interface Look extends Window {
  /** The likeliest comes first. */
  typings: [Typing, ...Typing[]];
}

export function centreOf({ start, bytes }: Window): number {
  return start + (bytes.length >> 1);
}

function startAt({ size }: ByteSource, place: number, length: number): number {
  return Math.floor((Math.max(0, size - length) * place) / ALIGNMENT) * ALIGNMENT;
}

function zstdBits(bytes: Buffer): number {
  return (8 * zstdCompress(bytes, 1).length) / bytes.length;
}

function longestPeriod(size: number): number {
  const { short, shortInFile, long, longInFile } = PERIODS;
  const ofShort = Math.min(short, Math.max(short / 2, size / shortInFile));
  return Math.floor(Math.max(ofShort, Math.min(long, size / longInFile)));
}

export function windowOf(source: ByteSource, places = WINDOW_PLACES): Window | undefined {
  const wanted = longestPeriod(source.size);
  const length = Math.max(WINDOW_BYTES, MIN_PERIODS_IN_WINDOW * wanted);
  for (const place of places) {
    const start = startAt(source, place, length);
    const head = readBuffer(source, start, WINDOW_BYTES);
    if (head.length < MIN_INFERRED_BYTES) return undefined;
    const share = zstdBits(head) / 8;
    if (share < BLANK && source.size > WINDOW_BYTES) continue;
    if (share < BLANK || share > NOISE) return undefined;
    const bytes = length > WINDOW_BYTES ? readBuffer(source, start, length) : head;
    const longest = Math.min(wanted, Math.floor(bytes.length / MIN_PERIODS_IN_WINDOW));
    const costs = new Uint32Array(longest + 2 * ALIGNMENT);
    sampleValues().measureLags(bytes, costs);
    return { start, bytes, costs };
  }
  return undefined;
}

/** The bits that a sample costs, given the one `lag` before it. */
export function bitsAtLag(
  bytes: Buffer,
  { sample, phase }: Omit<Typing, 'bits'>,
  lag: number,
  probes = PROBES.many,
): number {
  const samples = samplesOf(bytes.subarray(phase), sample);
  const fits = (lag + 1) * widthOf(sample) <= samples.bytes.length;
  return fits ? sampleValues().predictionBits(samples, lag, probes) : Infinity;
}

function rated(
  { bytes, costs }: Omit<Window, 'start'>,
  typings: Omit<Typing, 'bits'>[],
  probes: number,
): Typing[] {
  const cheapest: number[] = [];
  return typings.map((typing) => {
    const width = widthOf(typing.sample);
    const lags = [1, (cheapest[width] ??= sampleValues().cheapestLag(costs, width))];
    const bits = Math.min(...lags.map((lag) => bitsAtLag(bytes, typing, lag, probes))) / width;
    return { ...typing, bits };
  });
}

function likelyTypings(window: Window): Typing[] {
  const all = TYPES.flatMap((sample) =>
    Array.from({ length: widthOf(sample) }, (_, phase) => ({ sample, phase })),
  );
  const byBits = (a: Typing, b: Typing): number => a.bits - b.bits;
  const isFloat = ({ sample }: Typing): boolean => sample.encoding === 'float';
  const rough = rated(window, all, PROBES.few)
    .filter(({ bits }) => bits < Infinity)
    .sort(byBits);
  const finalists = new Set([...rough.slice(0, FINALISTS), ...rough.filter(isFloat).slice(0, 2)]);
  const ranked = rated(window, [...finalists], PROBES.many).sort(byBits);
  const limit = (ranked[0]?.bits ?? 0) + TYPE_MARGIN;
  // Signed and unsigned differ only where values wrap around, and the estimate sees that.
  const kindOf = (one: Typing): string =>
    [isFloat(one), one.sample.bits, one.sample.bigEndian, one.phase].join();
  const likely = ranked
    .filter((one, index) => ranked.findIndex((other) => kindOf(other) === kindOf(one)) === index)
    .filter(({ bits }) => bits <= limit)
    .slice(0, MOST_TYPES);
  // Floats that were an instrument's counts code far better than their differences suggest.
  const float = ranked.find((one) => isFloat(one) && one.bits < Infinity);
  return float && !likely.includes(float) ? [...likely, float] : likely;
}

/** Whether a type comes near Zstandard in the window. Coarse steps and grids show only when it is coded. */
function isPromising(window: Window, typings: Typing[]): boolean {
  const { bytes, costs } = window;
  const toBeat = zstdBits(bytes.subarray(0, WINDOW_BYTES));
  if (typings.some(({ bits }) => bits < MOST_EXCESS * toBeat)) return true;
  const worthCoding = typings.filter(
    ({ sample }, index) => sample.encoding === 'float' || (index === 0 && sample.bits > 8),
  );
  return worthCoding.some(({ sample, phase }) => {
    const dip = sampleValues().shortestDip(costs, widthOf(sample));
    const layout = plainLayout(
      evenChannels(sample, dip > 0 && dip <= MANY_CHANNELS ? dip : 1),
      phase,
    );
    const bits = 8 * codedShare(sourceOf(bytes), layout, { start: 0, length: WINDOW_BYTES });
    return bits < MOST_CODED_EXCESS * toBeat;
  });
}

/** Whether a type holds near one end of the file too. Stamps may shift its phase there. */
function holdsElsewhere(source: ByteSource, { costs }: Window, { sample, bits }: Typing): boolean {
  const phases = Array.from({ length: widthOf(sample) }, (_, phase) => ({ sample, phase }));
  return CHECK_PLACES.some((place) => {
    const length = Math.max(CHECK_BYTES, 2 * costs.length);
    const bytes = readBuffer(source, startAt(source, place, length), length);
    const least = Math.min(
      ...rated({ bytes, costs }, phases, 2 * PROBES.few).map((one) => one.bits),
    );
    return least < bits + MOST_DRIFT || least < MOST_EXCESS * zstdBits(bytes);
  });
}

function lookAt(
  window: Window | undefined,
  holds?: (window: Window, best: Typing) => boolean,
): Look | undefined {
  const [best, ...others] = window ? likelyTypings(window) : [];
  if (!window || !best || holds?.(window, best) === false) return undefined;
  return isPromising(window, [best, ...others])
    ? { ...window, typings: [best, ...others] }
    : undefined;
}

export function firstLook(source: ByteSource): Look | undefined {
  return lookAt(windowOf(source), (window, best) => holdsElsewhere(source, window, best));
}

/** For a file whose middle shows no samples. */
export function lookAtEnd(source: ByteSource): Look | undefined {
  const mayBeHeader = source.size > WINDOW_BYTES && source.size / 2 < LONG_HEADER_BYTES;
  return mayBeHeader ? lookAt(windowOf(source, [END_PLACE])) : undefined;
}

/** The lags, in steps of some bytes, whose cost lies furthest below that of both lags beside them. */
function sharpestDips({ costs }: Window, stepBytes: number): number[] {
  const cost = (steps: number): number => costs[steps * stepBytes] ?? NaN;
  const dips: { steps: number; depth: number }[] = [];
  for (let steps = 2; (steps + 1) * stepBytes < costs.length; steps++) {
    const depth = Math.min(cost(steps - 1), cost(steps + 1)) - cost(steps);
    if (depth > 0) dips.push({ steps, depth });
  }
  const deepest = dips.toSorted((a, b) => b.depth - a.depth).slice(0, MOST_DIPS);
  // A multiple of the period dips about as deep as the period does, or deeper where mains hum repeats.
  const periods = deepest.map(
    (dip) =>
      dips.find(
        ({ steps, depth }) => dip.steps % steps === 0 && depth > dip.depth * DIVISOR_DEPTH,
      ) ?? dip,
  );
  return [...periods, ...deepest.slice(0, 1)].map(({ steps }) => steps);
}

/** Counts of interleaved channels that the window suggests, with a sample's bits under each. The fewest come first. */
export function channelCounts(
  window: Window,
  typing: Omit<Typing, 'bits'>,
): { count: number; bits: number }[] {
  const width = widthOf(typing.sample);
  const dip = sampleValues().shortestDip(window.costs, width) || 1;
  return [...new Set([1, dip, ...sharpestDips(window, width)])]
    .filter((count) => count <= MAX_CHANNELS)
    .sort((a, b) => a - b)
    .map((count) => ({ count, bits: bitsAtLag(window.bytes, typing, count) }));
}
