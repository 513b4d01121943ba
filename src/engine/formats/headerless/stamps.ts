// Finds records that are a stamp and then interleaved samples, or a picture.
import type { ByteSource } from '../../layout/byte-source.js';
import { measures, type Recurrence } from '../../layout/measures.js';
import { evenChannels } from '../recording.js';
import { withoutStamps, type Stamps } from '../runs-of-records.js';
import { firstLook, type Window } from './first-look.js';
import { contestOfPlain, frameBytesOf } from './interleaved.js';
import { modulo, widthOf, type SampleLayout } from './sample-layout.js';
import { basicPeriods, commonestPlace, type Stretch } from './stretch.js';

const MOST_PERIODS = 2;
/** A stamp may be several frames long where frames are as short as this. */
const SHORT_FRAME_BYTES = 32;

const COMPARED_RECORDS = 32;
const MOST_STEADY_MISSES = 3;

/** Where the bytes of a stamp come back or, if none do, the jump that it makes. */
function recurrencesIn(stretch: Stretch, frameBytes: number): Recurrence[] {
  const width = widthOf(stretch.sample);
  const ofJumps = basicPeriods(stretch)
    .slice(0, 1)
    .map((period) => ({
      period: period * width,
      place: commonestPlace(stretch, period) * width,
    }));
  const found: Recurrence[] = [];
  for (const one of [...stretch.recurrences, ...ofJumps]) {
    // What is a whole number of frames long moves no channel.
    const isHarmless = frameBytes > SHORT_FRAME_BYTES && one.period % frameBytes === 0;
    const isKnown = found.some(({ period }) => one.period % period === 0);
    if (one.period > 2 * frameBytes && !isHarmless && !isKnown) found.push(one);
  }
  return found.slice(0, MOST_PERIODS);
}

/** What lies between stamps is looked at afresh, since they may have misled the first look. */
function innerLayout(source: ByteSource, stamps: Stamps, period: number): SampleLayout | undefined {
  const joined = withoutStamps(source, stamps, period);
  const look = firstLook(joined);
  return look && contestOfPlain(joined, look).best;
}

function withStamps(inner: SampleLayout, stamps: Stamps, period: number): SampleLayout | undefined {
  const { sample } = inner.shape;
  const [payload, width] = [period - stamps.stamp, widthOf(sample)];
  if (payload % width !== 0) return undefined;
  // The stamp's ends are known only to a byte or two, and must fall between samples.
  const phase = inner.offset % width;
  const offset = modulo(stamps.offset + (phase > width / 2 ? phase - width : phase), period);
  const frames = payload / frameBytesOf(inner);
  const placing = { offset, stamp: stamps.stamp, trailer: 0, repeat: 1 };
  if (!Number.isInteger(frames) || frameBytesOf(inner) === width) {
    return { ...placing, shape: evenChannels(sample, 1, payload / width) };
  }
  return inner.shape.kind === 'volume'
    ? { ...placing, shape: { ...inner.shape, rows: frames } }
    : { ...placing, shape: inner.shape, repeat: frames };
}

/** `frameBytes` is the likely length of one sample of each channel, or of a row. */
export function* stampedLayouts(
  source: ByteSource,
  stretch: Stretch,
  frameBytes: number,
): Generator<SampleLayout> {
  for (const { period, place } of recurrencesIn(stretch, frameBytes)) {
    const locate = (frame: number): Stamps | undefined => {
      const { start, length } = measures().locateStamp(stretch.bytes, period, place, frame);
      return length > 0 ? { offset: (stretch.start + start) % period, stamp: length } : undefined;
    };
    let stamps = locate(frameBytes);
    let inner = stamps && innerLayout(source, stamps, period);
    // The stamp's length follows from the frame's, which may show only now.
    if (stamps && inner && (period - stamps.stamp) % frameBytesOf(inner) !== 0) {
      const again = locate(frameBytesOf(inner));
      if (again) [stamps, inner] = [again, innerLayout(source, again, period)];
    }
    const layout = stamps && inner && withStamps(inner, stamps, period);
    if (layout) yield layout;
  }
}

/** For each place in a record, whether its byte stays or rises by a steady step. */
function steadyPlaces({ bytes }: Window, period: number): boolean[] {
  const records = Math.min(COMPARED_RECORDS, Math.floor(bytes.length / period) - 2);
  const stepAt = (at: number): number => (bytes[at + period] ?? 0) - (bytes[at] ?? 0);
  return Array.from({ length: period }, (_, place) => {
    let misses = 0;
    for (let at = place; at < records * period && misses <= MOST_STEADY_MISSES; at += period)
      if (modulo(stepAt(at + period) - stepAt(at) + 1, 256) > 2) misses++;
    return misses <= MOST_STEADY_MISSES;
  });
}

/** A stamp of an odd length makes a short record of wider samples pass for many channels of bytes. */
export function* layoutsWithOddStamp(
  source: ByteSource,
  window: Window,
  period: number,
): Generator<SampleLayout> {
  const steady = steadyPlaces(window, period).map(Number).join('');
  const runs = [...(steady + steady).matchAll(/1+/g)];
  const longest = runs.sort((a, b) => b[0].length - a[0].length)[0];
  if (!longest || longest[0].length > period / 2) return;
  // The high byte of the sample on either side may be steady too.
  for (const before of [0, 1]) {
    const most = longest[0].length - before;
    const stamp = most - ((period - most) % 2);
    const stamps = { offset: (window.start + longest.index + before) % period, stamp };
    const inner = stamp > 0 && innerLayout(source, stamps, period);
    const layout = inner && inner.shape.sample.bits > 8 && withStamps(inner, stamps, period);
    if (layout) yield layout;
  }
}
