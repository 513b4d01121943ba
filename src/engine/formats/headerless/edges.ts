// Finds where the samples of a recording start and end in its file.
import type { ByteSource } from '../../layout/byte-source.js';
import { measures } from '../../layout/measures.js';
import { unitBytes, type RecordingShape } from '../../layout/shape.js';
import { readBuffer } from '../reading.js';
import { evenChannels } from '../recording.js';
import { withoutStamps } from '../runs-of-records.js';
import { codedShare, zstdShare } from './contest.js';
import {
  hasRuns,
  modulo,
  plainLayout,
  recordBytes,
  widthOf,
  type SampleLayout,
} from './sample-layout.js';
import { signalOf, unitOf } from './stretch.js';

const REFERENCE = { least: 32 * 1024, most: 512 * 1024, frames: 64 };
/** An edge is looked for in this much, and in `GROWTH` times more for as long as samples do not fill most of that. */
const FIRST_SEARCH_BYTES = 64 * 1024;
const MOST_SEARCH_BYTES = 4 * 1024 * 1024;
const GROWTH = 4;
/** A header this long is checked by coding, in parts: it may be a loud passage. */
const CHECKED_BYTES = 8 * 1024;
const CHECKED_PART_BYTES = 64 * 1024;
const CHECKED_PARTS = 4;
/** Zstandard does better on a whole header, and with more effort, than on a part of it. */
const SAMPLES_MARGIN = 0.9;
/** A header is often padded to a multiple of this. */
const ROUND_BYTES = 256;

/** Of the bytes that look like no samples at one end of a source, those that also code like none. */
function confirmed(
  source: ByteSource,
  layout: SampleLayout,
  bytes: number,
  atEnd: boolean,
): number {
  if (bytes < CHECKED_BYTES) return bytes;
  const length = Math.min(CHECKED_PART_BYTES, bytes >> 1);
  const parts = Math.min(CHECKED_PARTS, Math.floor(bytes / length));
  for (let part = 0; part < parts; part++) {
    // From the samples outwards.
    const inner = Math.floor((bytes * (parts - part)) / parts);
    const range = { start: atEnd ? source.size - inner : inner - length, length };
    if (codedShare(source, layout, range) > SAMPLES_MARGIN * zstdShare(source, range)) return inner;
  }
  return 0;
}

/** The last frame of a header's padding passes for samples where those lie around zero. */
function paddingAt(source: ByteSource, header: number, frame: number, width: number): number {
  if (header < width) return 0;
  const bytes = readBuffer(source, header - width, (frame + 1) * width);
  const zeros = bytes.findIndex((byte) => byte !== 0);
  return width * Math.max(0, Math.floor((zeros < 0 ? bytes.length : zeros) / width) - 1);
}

/** How many bytes at each end of a source with no stamps are no samples. Some lie at `centre`. */
function measureEnds(
  source: ByteSource,
  shape: RecordingShape,
  offset: number,
  centre: number,
): { header: number; trailer: number } {
  const { sample, channels } = shape;
  const [width, record] = [widthOf(sample), unitBytes(shape)];
  const isLong = record > REFERENCE.most && hasRuns(shape);
  const known = isLong ? evenChannels(sample, 1) : shape;
  const lag = hasRuns(known) ? 1 : known.channels.length;
  const period = unitBytes(known);
  const wanted = Math.max(REFERENCE.least, period, REFERENCE.frames * channels.length * width);
  const length = Math.min(wanted, REFERENCE.most, Math.max(period, source.size >> 2));
  const near = Math.max(0, centre - (length >> 1));
  const bytes = readBuffer(source, near + modulo(offset - near, period), length);
  const unit = unitOf(bytes, sample, lag);
  const runs = Uint32Array.from(known.channels, ({ samples }) => samples);
  const model = { reference: signalOf(bytes, sample, unit), runs, lag };

  const phase = offset % width;
  const end = source.size - ((source.size - phase) % width);
  const trial = plainLayout(lag > 1 ? shape : evenChannels(sample, 1), offset);
  const search = (atEnd: boolean): number => {
    const reach = Math.min(MOST_SEARCH_BYTES, atEnd ? end - near : near + length - phase);
    const measure = atEnd ? 'trailerLength' : 'headerLength';
    for (let wide = Math.max(FIRST_SEARCH_BYTES, 8 * lag * width); ; wide *= GROWTH) {
      const span = width * Math.floor(Math.min(wide, reach) / width);
      const from = atEnd ? end - span : phase;
      const signal = signalOf(readBuffer(source, from, span), sample, unit);
      const found =
        width * measures()[measure](model, signal, modulo(from - offset, period) / width);
      if (found < span / GROWTH || wide >= reach) return confirmed(source, trial, found, atEnd);
    }
  };
  const header = phase + search(false);
  return {
    header: header + paddingAt(source, header, lag, width),
    trailer: source.size - end + search(true),
  };
}

function nearest(value: number, phase: number, period: number): number {
  return phase + Math.round((value - phase) / period) * period;
}

/** Where the runs of a record start, in bytes. */
function runStarts({ sample, channels }: RecordingShape): number[] {
  let at = 0;
  return channels.map(
    ({ samples }) => (at += samples * widthOf(sample)) - samples * widthOf(sample),
  );
}

/** The first record starts where the header ends, with whichever channel lies there. */
function withUnstampedEdges(
  source: ByteSource,
  { offset: anchor }: SampleLayout,
  shape: RecordingShape,
  centre: number,
): SampleLayout {
  const { size } = source;
  const { header, trailer } = measureEnds(source, shape, anchor, centre);
  const record = unitBytes(shape);
  const starts = runStarts(shape);
  const runStart = starts
    .map((start) => nearest(header, anchor + start, record))
    .filter((start) => start >= 0)
    .reduce(
      (a, b) => (Math.abs(b - header) < Math.abs(a - header) ? b : a),
      modulo(anchor, record),
    );
  // Samples that reach the end of the file show where records start better than the header does.
  const fromEnd = nearest(header, size, record);
  const isExact =
    runStart === header && header % ROUND_BYTES === 0 && record > 2 * widthOf(shape.sample);
  const endsWhole =
    trailer < record &&
    fromEnd >= 0 &&
    fromEnd < size &&
    starts.includes(modulo(size - anchor, record));
  const offset = endsWhole && !isExact ? fromEnd : runStart;

  const first = starts.indexOf(modulo(offset - anchor, record));
  const turned = [...shape.channels.slice(first), ...shape.channels.slice(0, first)];
  // One record that was to hold all the runs of the file has lost those in the header.
  let room = (size - offset) / widthOf(shape.sample);
  const channels = turned.filter(({ samples }) => (room -= samples) >= 0);
  const rest = size - nearest(size - trailer, offset, record);
  const isTrailer = rest >= record && size - rest > offset;
  return { ...plainLayout({ ...shape, channels }, offset), trailer: isTrailer ? rest : 0 };
}

function withStampedEdges(
  source: ByteSource,
  layout: SampleLayout,
  shape: RecordingShape,
  centre: number,
): SampleLayout {
  const { stamp } = layout;
  const period = recordBytes(layout);
  const [base, payload] = [layout.offset % period, period - stamp];
  const joined = withoutStamps(source, { offset: base, stamp }, period);
  const place = Math.floor((Math.max(0, centre - base) * payload) / period);
  const { header, trailer } = measureEnds(joined, shape, 0, place);
  const offset = base + Math.round(header / payload) * period;
  const kept = nearest(joined.size - trailer, 0, unitBytes(shape));
  const end = base + kept + Math.ceil(kept / payload) * stamp;
  const isTrailer = source.size - end >= unitBytes(shape) && end > offset;
  return { ...layout, offset, trailer: isTrailer ? source.size - end : 0 };
}

/**
 * Moves a recording's offset to its first record, and gives it its trailer. Samples lie at `centre`.
 * Undefined if no record is left between them.
 */
export function withEdges(
  source: ByteSource,
  layout: SampleLayout,
  shape: RecordingShape,
  centre: number,
): SampleLayout | undefined {
  const find = layout.stamp > 0 ? withStampedEdges : withUnstampedEdges;
  const found = find(source, layout, shape, centre);
  const [unit, room] = [unitBytes(found.shape), source.size - found.offset - found.trailer];
  return unit > 0 && found.stamp + unit <= room ? found : undefined;
}
