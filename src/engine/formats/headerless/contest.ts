// Chooses between layouts by coding the same part of a file under each.
import { volumeEncoder } from '../../codecs/volume/encoder.js';
import { waveformEncoder } from '../../codecs/waveform/encoder.js';
import { zstdCompress } from '../../codecs/zstd/encoder.js';
import { treeBodyBytes } from '../../frames/node.js';
import type { ByteSource } from '../../layout/byte-source.js';
import { unitBytes } from '../../layout/shape.js';
import { readBuffer } from '../reading.js';
import { withoutStamps } from '../runs-of-records.js';
import { hasRuns, modulo, recordBytes, widthOf, type SampleLayout } from './sample-layout.js';

const TRIAL_BYTES = { least: 32 * 1024, most: 1024 * 1024 };
/** With fewer samples of a channel, its predictor would cost more than it saves. */
const TRIAL_SAMPLES = 1024;
/** Runs and stamps change a few samples in each record, which a short trial would not show. */
const RECORDS_TRIAL_BYTES = 128 * 1024;
const TRIAL_ROWS = 64;
/** A challenger is the more complex layout, so it must save this share. */
const LEAST_SAVING = 0.005;

export interface Range {
  start: number;
  length: number;
}

type Shape = SampleLayout['shape'];

/** The first rows or channels of a shape, as far as they fit. */
function partOf(shape: Shape, bytes: number): Shape {
  if (shape.kind === 'volume') {
    return { ...shape, rows: Math.floor(bytes / unitBytes({ ...shape, rows: 1 })) };
  }
  let room = bytes / widthOf(shape.sample);
  return { ...shape, channels: shape.channels.filter(({ samples }) => (room -= samples) >= 0) };
}

/** The step at which a trial may start: a record or, where records are long, a run or a row. */
function strideOf(layout: SampleLayout): number {
  const { shape, stamp } = layout;
  const record = recordBytes(layout);
  if (stamp > 0) return record;
  if (shape.kind === 'volume') return unitBytes({ ...shape, rows: 1 });
  const run = shape.channels[0]?.samples ?? 1;
  const isEven = shape.channels.every(({ samples }) => samples === run);
  return isEven && record > TRIAL_BYTES.most ? run * widthOf(shape.sample) : record;
}

function wantedBytes(layout: SampleLayout): number {
  const { shape, stamp } = layout;
  const inShape =
    shape.kind === 'volume'
      ? TRIAL_ROWS * unitBytes({ ...shape, rows: 1 })
      : TRIAL_SAMPLES * shape.channels.length * widthOf(shape.sample);
  const hasRecords = stamp > 0 || hasRuns(shape);
  return hasRecords
    ? Math.max(inShape, RECORDS_TRIAL_BYTES, (stamp > 0 ? 2 : 1) * strideOf(layout))
    : inShape;
}

/** The bytes that each byte of a range takes under a layout. */
export function codedShare(source: ByteSource, layout: SampleLayout, range: Range): number {
  const { stamp } = layout;
  const [period, stride] = [recordBytes(layout), strideOf(layout)];
  const offset = range.start + modulo(layout.offset - range.start, stride);
  const length = Math.min(range.start + range.length, source.size) - offset;
  const records = stamp > 0 ? Math.ceil(length / period) : 0;
  const payload = readBuffer(
    withoutStamps(source, { offset, stamp }, period),
    0,
    length - records * stamp,
  );
  const shape = partOf(layout.shape, payload.length);
  // A copy, since the codecs want a block to start where its buffer does.
  const bytes = new Uint8Array(
    payload.subarray(0, payload.length - (payload.length % unitBytes(shape))),
  );
  const encoder = shape.kind === 'volume' ? volumeEncoder : waveformEncoder;
  if (bytes.length === 0 || !encoder.accepts(shape)) return Infinity;
  const coded = treeBodyBytes(encoder.encode({ bytes, shape, cuts: [bytes.length] }, {}).root);
  if (records === 0) return coded / bytes.length;

  const stored = readBuffer(source, offset, length);
  const stamps = Buffer.concat(
    Array.from({ length: records }, (_, at) => stored.subarray(at * period, at * period + stamp)),
  );
  return (coded + zstdCompress(stamps).length) / (bytes.length + stamps.length);
}

export function zstdShare(source: ByteSource, { start, length }: Range): number {
  const bytes = readBuffer(source, start, length);
  return zstdCompress(bytes).length / bytes.length;
}

/** Holds the best layout so far. Any record of a layout may stand as its `offset`. */
export class Contest {
  private readonly shares = new Map<SampleLayout, Map<string, number>>();

  /** `centre` is a place in the source where samples lie. */
  constructor(
    private readonly source: ByteSource,
    private readonly centre: number,
    public best: SampleLayout,
  ) {}

  /** A negative `leastSaving` favours the challenger. */
  enter(challenger: SampleLayout, leastSaving = LEAST_SAVING): void {
    const range = this.rangeFor(this.best, challenger);
    const toBeat = (1 - leastSaving) * this.shareOf(this.best, range);
    if (this.shareOf(challenger, range) < toBeat) this.best = challenger;
  }

  /** The best layout's size as a share of Zstandard's. */
  againstZstd(): number {
    const range = this.rangeFor(this.best, this.best);
    return this.shareOf(this.best, range) / zstdShare(this.source, range);
  }

  private shareOf(layout: SampleLayout, range: Range): number {
    const known = this.shares.get(layout) ?? new Map<string, number>();
    const key = `${range.start} ${range.length}`;
    const share = known.get(key) ?? codedShare(this.source, layout, range);
    this.shares.set(layout, known.set(key, share));
    return share;
  }

  /** Whole records of the layout with the longer ones, so that both code the same channels. */
  private rangeFor(a: SampleLayout, b: SampleLayout): Range {
    const { size } = this.source;
    const wanted = Math.max(TRIAL_BYTES.least, wantedBytes(a), wantedBytes(b));
    // The ends of a file may be no samples.
    const most = Math.min(
      TRIAL_BYTES.most,
      Math.max(TRIAL_BYTES.least, Math.floor(size / 2)),
      size,
    );
    const length = Math.min(2 ** (32 - Math.clz32(Math.min(wanted, most) - 1)), most);
    const start = Math.max(0, Math.min(this.centre - Math.floor(length / 2), size - length));
    const coarser = strideOf(a) > strideOf(b) ? a : b;
    const stride = strideOf(coarser);
    if (stride * TRIAL_ROWS <= length) return { start, length };
    const whole =
      stride > TRIAL_BYTES.most ? length : Math.max(1, Math.floor(length / stride)) * stride;
    const next = start + modulo(coarser.offset - start, stride);
    const isLate = next - start > stride / 2 || next + whole > size;
    return { start: isLate && next >= stride ? next - stride : next, length: whole };
  }
}
