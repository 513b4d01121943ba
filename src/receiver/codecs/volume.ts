// docs/format/volume.md
import { MIB } from '../limits.js';
import { Reader, sum, times, unzigzag } from '../readers.js';
import { item, must } from '../refusal.js';
import { LANES, Stream, readModel } from './lanes.js';
import { integerBytes, leadOf, rawBitsOf, readSampleType, samplesOf } from './planes.js';
import type { Step } from './step.js';

const MAX_BYTES = 8 * MIB;
const [WORDS, INTEGERS] = [0, 1];
const [MODEL_ROWS, MODEL_SYMBOLS, IDLE_ROW] = [124, 64, 123];
const [MAX_COLUMNS, MAX_SEGMENTS, MAX_THRESHOLD] = [2 ** 19, 256, 32_767];
const [CLASSES, STATED_TAPS, WEIGHT_BITS] = [4, 19, 12];
const BACKGROUND_MARK = 2048;

type Offset = [dx: number, dy: number];

// prettier-ignore
const tapsFor = (lag: number): Offset[] => [
  [-1, 0], [-2, 0], [0, -1], [-1, -1], [1, -1], [0, -2], [-2, -1], [2, -1], [-1, -2], [1, -2],
  [-2, -2], [-3, 0], [0, -3], [-3, -1], [-1, -3],
  [0, -lag], [-1, -lag], [0, -lag - 1], [1, -lag], [0, 1 - lag],
];
/** How often each tap's mark counts towards the model row. */
const MARK_WEIGHTS = [2, 1, 2, 1, 1, 1, 1, 1, 1, 1, 0, 0, 0, 0, 0, 2, 0, 0, 1, 1];
/** The pairs of taps whose differences make up the activity. */
// prettier-ignore
const ACTIVITY_PAIRS = [[2, 3], [2, 4], [2, 5], [0, 3], [0, 1]] as const;

interface Segment {
  start: number;
  end: number;
  taps: Offset[];
  thresholds: number[];
  /** By class, then by tap. */
  weights: number[][];
}

interface Plan {
  columns: number;
  width: number;
  lanes: number;
  flip: number;
  border: number;
  background: number;
  standIn: number;
  segments: Segment[];
}

const wrap = (value: number): number => (value << 16) >> 16;
const readCount = (reader: Reader): number => reader.golomb(6);

function readSegment(reader: Reader, before: Segment | undefined): Segment {
  const start = before?.end ?? 0;
  const end = start + readCount(reader) + 1;
  const lag = readCount(reader) + 2;
  const thresholds = times(CLASSES - 1, () => readCount(reader));
  const rising = thresholds.every((one, at) => one <= (thresholds[at + 1] ?? MAX_THRESHOLD));
  must(rising && lag <= start + 2, 'a segment is malformed');
  const weights = times(CLASSES, (kind) => {
    const order = reader.bits(3);
    const stated = times(STATED_TAPS, (index) =>
      wrap((before?.weights[kind]?.[index + 1] ?? 0) + 4 * unzigzag(reader.golomb(order))),
    );
    return [wrap(2 ** WEIGHT_BITS - sum(stated)), ...stated];
  });
  return { start, end, taps: tapsFor(lag), thresholds, weights };
}

function readPlan(reader: Reader, samples: number): Plan {
  const columns = readCount(reader) + 1;
  const flip = reader.bits(1) * 0x8000;
  const border = wrap(reader.bits(16));
  const hasBackground = reader.bits(1) === 1;
  const background = hasBackground ? wrap(reader.bits(16)) : 0;
  const standIn = hasBackground ? wrap(reader.bits(16)) : 0;

  const width = Math.max(3, Math.ceil(columns / LANES));
  const lanes = Math.ceil(columns / width);
  const turns = Math.ceil(samples / columns) + lanes - 1;
  const mostlyBusy = LANES * width * turns <= 4 * samples + 65_536;
  must(columns <= MAX_COLUMNS && mostlyBusy, 'a plane has an impossible shape');

  const segments: Segment[] = [];
  for (let end = 0; end !== turns;) {
    const segment = readSegment(reader, segments.at(-1));
    end = segment.end;
    must(segments.push(segment) <= MAX_SEGMENTS && end <= turns, 'the segments overrun a plane');
  }
  reader.skipPadding();
  return { columns, width, lanes, flip, border, background, standIn, segments };
}

function rowFor(total: number): number {
  const tokens = total % BACKGROUND_MARK;
  return total < BACKGROUND_MARK
    ? Math.min(tokens >> 2, (tokens >> 4) + 6, (tokens >> 5) + 12)
    : 43 + 16 * (total >> 13) + Math.min(tokens >> 5, 15);
}

/** The values and marks that have been decoded so far. */
class Image {
  readonly values: Int16Array;
  readonly marks: Uint16Array;
  private readonly around = new Int16Array(1 + STATED_TAPS);

  constructor(
    private readonly plan: Plan,
    samples: number,
  ) {
    this.values = new Int16Array(samples);
    this.marks = new Uint16Array(samples);
  }

  context(x: number, y: number, segment: Segment): { row: number; prediction: number } {
    const { around } = this;
    let total = 0;
    segment.taps.forEach((offset, tap) => {
      const index = this.indexOf(x + offset[0], y + offset[1]);
      around[tap] = index < 0 ? this.plan.border : (this.values[index] ?? 0);
      if (index >= 0) total += (MARK_WEIGHTS[tap] ?? 0) * (this.marks[index] ?? 0);
    });
    let activity = 0;
    for (const pair of ACTIVITY_PAIRS) {
      activity = wrap(activity + Math.abs(wrap((around[pair[0]] ?? 0) - (around[pair[1]] ?? 0))));
    }
    const kind = segment.thresholds.findLastIndex((threshold) => threshold < activity) + 1;
    const weighted = item(segment.weights, kind).reduce(
      (soFar, weight, tap) => (soFar + weight * (around[tap] ?? 0)) | 0,
      2 ** (WEIGHT_BITS - 1),
    );
    return { row: rowFor(total), prediction: wrap(weighted >> WEIGHT_BITS) };
  }

  /** Negative for what lies above the image. */
  private indexOf(x: number, y: number): number {
    const { columns } = this.plan;
    return x < 0 ? (y - 1) * columns : y * columns + Math.min(x, columns - 1);
  }
}

function decodePlane(reader: Reader, samples: number): Uint16Array {
  const plan = readPlan(reader, samples);
  const { columns, width } = plan;
  const model = readModel(reader, MODEL_ROWS, MODEL_SYMBOLS);
  const stream = new Stream(reader.sized(), plan.lanes);
  const image = new Image(plan, samples);
  const words = new Uint16Array(samples);

  const decodeStep = (segment: Segment, turn: number, step: number): void => {
    const busy = [];
    for (let lane = 0; lane < plan.lanes; lane++) {
      const [x, y] = [lane * width + step, turn - lane];
      const index = y * columns + x;
      if (y < 0 || x >= columns || index >= samples) {
        must(stream.symbol(lane, model[IDLE_ROW]) === 0, 'an idle lane has a sample');
      } else {
        const { row, prediction } = image.context(x, y, segment);
        busy.push({ lane, index, prediction, token: stream.symbol(lane, model[row]) - 1 });
      }
    }
    for (const { lane, index, prediction, token } of busy) {
      let sample = plan.background;
      if (token >= 0) {
        const u = (leadOf(token) << rawBitsOf(token)) + stream.bits(lane, rawBitsOf(token));
        sample = wrap(prediction + unzigzag(u & 0xffff));
      }
      image.values[index] = token >= 0 ? sample : plan.standIn;
      image.marks[index] = token >= 0 ? token : BACKGROUND_MARK;
      words[index] = sample ^ plan.flip;
    }
  };
  for (const segment of plan.segments) {
    for (let turn = segment.start; turn < segment.end; turn++) {
      for (let step = 0; step < width; step++) decodeStep(segment, turn, step);
    }
  }
  stream.finish();
  return words;
}

export function volume({ body, size }: Step): Buffer {
  const reader = new Reader(body);
  const type = readSampleType(reader);
  const components = reader.varint();
  const form = reader.byte();
  const samples = size / type.bytes;
  const pixels = samples / components;
  must(size > 0 && size <= MAX_BYTES && Number.isInteger(pixels), 'a volume is not whole pixels');
  must(type.encoding !== 'format 212', 'a volume cannot be in format 212');
  const readPlane = (): Uint16Array => {
    const words = decodePlane(reader, samples);
    return words.map(
      (_, at) => words[(at % components) * pixels + Math.floor(at / components)] ?? 0,
    );
  };

  let output: Buffer;
  if (form === WORDS) {
    must(type.bytes <= 2, 'these samples are not words');
    const flip = type.bytes === 1 && type.encoding === 'signed' ? 0x80 : 0;
    output = integerBytes(
      Int32Array.from(readPlane(), (word) => word ^ flip),
      type,
    );
  } else {
    must(form === INTEGERS, 'there is no such form of volume');
    const side = new Reader(reader.sized());
    const [base, lowBits] = [reader.bits(32), reader.varint()];
    must(lowBits <= 16, 'a volume has too many low bits');
    const high = readPlane();
    const low = lowBits > 0 ? readPlane() : undefined;
    const plane = Int32Array.from(high, (word, at) => base + (word << lowBits) + (low?.[at] ?? 0));
    output = samplesOf(plane, side, type);
    side.finish();
  }
  reader.finish();
  return output;
}
