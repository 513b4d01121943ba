// docs/format/volume.md
import { MIB } from '../limits.js';
import { Reader, unzigzag } from '../readers.js';
import { item, must } from '../refusal.js';
import { Stream, readModel } from './lanes.js';
import { integerBytes, leadOf, rawBitsOf, readSampleType, samplesOf } from './planes.js';
import type { Step } from './step.js';
import {
  WEIGHT_BITS,
  readPlan,
  referenceOf,
  segmentOf,
  wrap,
  type Part,
  type Segment,
} from './volume-plan.js';

const MAX_BYTES = 8 * MIB;
const [WORDS, INTEGERS] = [0, 1];
const [MODEL_ROWS, MODEL_SYMBOLS, IDLE_ROW] = [124, 64, 123];
const BACKGROUND_MARK = 2048;

/** The taps from `OWN_TAPS` on lie around the reference. */
// prettier-ignore
const TAPS = [
  [-1, 0], [-2, 0], [0, -1], [-1, -1], [1, -1], [0, -2], [-2, -1], [2, -1], [-1, -2], [1, -2],
  [-2, -2], [-3, 0], [0, -3], [-3, -1], [-1, -3],
  [0, 0], [-1, 0], [0, -1], [1, 0], [0, 1],
] as const;
const OWN_TAPS = 15;
/** How often each tap's mark counts towards the model row. */
const MARK_WEIGHTS = [2, 1, 2, 1, 1, 1, 1, 1, 1, 1, 0, 0, 0, 0, 0, 2, 0, 0, 1, 1];
/** The pairs of taps whose differences make up the activity. */
// prettier-ignore
const ACTIVITY_PAIRS = [[2, 3], [2, 4], [2, 5], [0, 3], [0, 1]] as const;

function rowFor(total: number): number {
  const tokens = total % BACKGROUND_MARK;
  return total < BACKGROUND_MARK
    ? Math.min(tokens >> 2, (tokens >> 4) + 6, (tokens >> 5) + 12)
    : 43 + 16 * (total >> 13) + Math.min(tokens >> 5, 15);
}

/** The values and marks that one stream has given so far. */
class Image {
  readonly values: Int16Array;
  readonly marks: Uint16Array;
  private readonly around = new Int16Array(TAPS.length);

  constructor(
    readonly part: Part,
    readonly stream: Stream,
    private readonly border: number,
  ) {
    this.values = new Int16Array(part.samples);
    this.marks = new Uint16Array(part.samples);
  }

  context(
    x: number,
    y: number,
    segment: Segment,
    reference: Image,
    up: number,
  ): { row: number; prediction: number } {
    const { around } = this;
    let total = 0;
    TAPS.forEach((offset, tap) => {
      const image = tap < OWN_TAPS ? this : reference;
      const index = image.indexOf(x + offset[0], y + offset[1] - (tap < OWN_TAPS ? 0 : up));
      around[tap] = index < 0 ? this.border : (image.values[index] ?? 0);
      if (index >= 0) total += (MARK_WEIGHTS[tap] ?? 0) * (image.marks[index] ?? 0);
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
    const { columns, rows, samples } = this.part;
    if (x < 0 || y >= rows.length) return (y - 1) * columns;
    return Math.min(y * columns + Math.min(x, columns - 1), samples - 1);
  }
}

function decodePlane(reader: Reader, samples: number, version: number): Uint16Array {
  const plan = readPlan(reader, samples, version);
  const model = readModel(reader, MODEL_ROWS, MODEL_SYMBOLS);
  const images = plan.parts.map(
    (part) => new Image(part, new Stream(reader.sized(), part.lanes), plan.border),
  );
  const words = new Uint16Array(samples);

  const decodeTurn = (image: Image, firstOfPanel: number, turn: number): void => {
    const { part, stream } = image;
    const segment = segmentOf(plan, part, turn);
    const [phase, up] = referenceOf(plan, part.phase, segment.lag);
    const reference = item(images, firstOfPanel + phase);
    for (let step = 0; step < part.width; step++) {
      const busy = [];
      for (let lane = 0; lane < part.lanes; lane++) {
        const [x, y] = [lane * part.width + step, turn - lane];
        if (y < 0 || x >= part.columns || y * part.columns + x >= part.samples) {
          must(stream.symbol(lane, model[IDLE_ROW]) === 0, 'an idle lane has a sample');
        } else {
          const { row, prediction } = image.context(x, y, segment, reference, up);
          busy.push({ lane, x, y, prediction, token: stream.symbol(lane, model[row]) - 1 });
        }
      }
      for (const { lane, x, y, prediction, token } of busy) {
        let sample = plan.background;
        if (token >= 0) {
          const u = (leadOf(token) << rawBitsOf(token)) + stream.bits(lane, rawBitsOf(token));
          sample = wrap(prediction + unzigzag(u & 0xffff));
        }
        image.values[y * part.columns + x] = token >= 0 ? sample : plan.standIn;
        image.marks[y * part.columns + x] = token >= 0 ? token : BACKGROUND_MARK;
        words[item(part.rows, y) * plan.columns + part.left + x] = sample ^ plan.flip;
      }
    }
  };
  const ticks = Math.max(...plan.parts.map(({ phase, turns }) => 2 * phase + turns));
  for (let tick = 0; tick < ticks; tick++) {
    images.forEach((image, index) => {
      const { phase, turns } = image.part;
      const turn = tick - 2 * phase;
      if (turn >= 0 && turn < turns) decodeTurn(image, index - phase, turn);
    });
  }
  for (const { stream } of images) stream.finish();
  return words;
}

export function volume({ body, size }: Step, version: number): Buffer {
  const reader = new Reader(body);
  const type = readSampleType(reader);
  const components = reader.varint();
  const form = reader.byte();
  const samples = size / type.bytes;
  const pixels = samples / components;
  must(size > 0 && size <= MAX_BYTES && Number.isInteger(pixels), 'a volume is not whole pixels');
  must(type.encoding !== 'format 212', 'a volume cannot be in format 212');
  const readPlane = (): Uint16Array => {
    const words = decodePlane(reader, samples, version);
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
