// Compares samples with samples, wherever each side's header says that they lie.
import { isDeepStrictEqual } from 'node:util';
import type { ByteComparison } from './compare-bytes.js';
import { subtract } from './differences.js';
import type { Steps } from './pause.js';
import { PixelsPair, stripsOf, type PicturePair } from './pixels.js';
import { PIECE_SAMPLES, type Recording } from './recording.js';
import { Runs } from './runs.js';
import type { SamplePlace } from './views.js';

/** More than the widest picture's width. */
const ROW_STEP = 2 ** 26;

/** What comparing the samples of some files has found so far. */
export class Findings {
  differing = 0;
  readonly runs = new Runs();
  /** Where the next slice or record starts on the runs' axis. */
  nextStart = 0;
  /** What a run's group and index stand for. */
  placeOf: (group: number, index: number) => SamplePlace | undefined = () => undefined;

  constructor(readonly say: (changes: Iterable<string>) => void) {}

  places(): SamplePlace[] {
    return this.runs.list().flatMap(({ group, index }) => this.placeOf(group, index) ?? []);
  }
}

export function* compareRecordings(
  restored: Recording,
  original: Recording,
  bytes: ByteComparison,
  findings: Findings,
): Steps {
  if (!isDeepStrictEqual(restored.shape, original.shape)) return;
  findings.placeOf = (channel, time) => ({ kind: 'recording', channel, time });
  // Runs lie along the time, counted in samples of the fastest channel.
  const fastest = restored.signals.reduce((most, { samples }) => Math.max(most, samples), 0);
  const total = Math.min(restored.records, original.records) * restored.recordSamples;
  let annotationsDiffer = false;
  for (let first = 0; first < total; first += PIECE_SAMPLES) {
    const end = Math.min(total, first + PIECE_SAMPLES);
    const isInPlace = restored.byteAt(first) === original.byteAt(first);
    if (isInPlace && !bytes.mayDiffer(restored.byteAt(first), restored.byteAt(end) + 1)) continue;
    const [ours, theirs] = [restored.read(first, end), original.read(first, end)];
    const { values = [] } =
      subtract(theirs.samples, ours.samples, Math.min(ours.count, theirs.count)) ?? {};
    for (let at = 0; at < values.length; at++) {
      if (values[at] === 0) continue;
      const channel = restored.channelAt(first + at);
      const signal = restored.signals[channel];
      annotationsDiffer ||= !signal;
      const time = signal
        ? restored.timeOf(signal, restored.samplesBefore(signal, first + at))
        : -1;
      if (!signal || time < 0) continue;
      findings.differing++;
      findings.runs.add(
        (time / restored.recordTime) * fastest,
        (1.5 * fastest) / signal.samples,
        channel,
        time,
      );
    }
    yield;
  }
  if (annotationsDiffer) findings.say(['The annotations or stamps between the samples differ.']);
}

/** Pixels that touch along a column, too, are one run. A run's index is its `y` and its `x`. */
export function* comparePictures(
  pictures: Required<PicturePair>,
  slice: number,
  bytes: ByteComparison,
  findings: Findings,
): Steps {
  const { restored, original } = pictures;
  const { columns, rows, offsets, rowBytes } = restored.layout;
  const isInPlace = isDeepStrictEqual(
    { ...restored.layout, end: 0 },
    { ...original.layout, end: 0 },
  );
  if (isInPlace && !bytes.mayDiffer(Math.min(...offsets), Math.max(...offsets) + rows * rowBytes))
    return;
  const { width, height } = restored.whole;
  const start = findings.nextStart;
  findings.nextStart += (height + 2) * width;
  findings.placeOf = (slice, index) => ({
    kind: 'volume',
    slice,
    x: index % ROW_STEP,
    y: Math.floor(index / ROW_STEP),
  });
  for (const strip of stripsOf({ x: 0, y: 0, width: columns, height: rows })) {
    const counts = new PixelsPair(pictures, strip).differingSamples() ?? [];
    // The turn is linear, so three points give it.
    const [[x0, y0], [x1, y1], [x2, y2]] = [
      restored.shownAt(0, strip.y),
      restored.shownAt(1, strip.y),
      restored.shownAt(0, strip.y + 1),
    ];
    for (let pixel = 0; pixel < counts.length; pixel++) {
      if (!counts[pixel]) continue;
      const [column, row] = [pixel % columns, Math.floor(pixel / columns)];
      const x = x0 + column * (x1 - x0) + row * (x2 - x0);
      const y = y0 + column * (y1 - y0) + row * (y2 - y0);
      findings.differing += counts[pixel] ?? 0;
      findings.runs.add(start + y * width + x, width + 1, slice, y * ROW_STEP + x);
    }
    yield;
  }
}
