// docs/format/waveform.md
import { MIB } from '../limits.js';
import { Reader, bitLength, sum, times, unzigzag, unzigzagBig } from '../readers.js';
import { item, must } from '../refusal.js';
import { LANES, Stream, readModel, type Model } from './lanes.js';
import { leadOf, rawBitsOf, readSampleType, samplesOf, type SampleType } from './planes.js';
import { NOTHING, type Step } from './step.js';

const MAX_BYTES = 8 * MIB;
const MAX_CHANNELS = 16_384;
const [MODEL_ROWS, MODEL_SYMBOLS] = [16, 124];
const TILE_SAMPLES = 65_536;
const [MAX_HISTORY_SHIFT, MAX_STAGES, MAX_MEAN_EXPONENT, MAX_TERMS] = [16, 6, 30, 32];
const [STEP_BITS, MAX_RAW_BITS] = [15, 30];
const MAX_COUNTED = 2 ** 26 - 1;
const INT16: SampleType = { bytes: 2, encoding: 'signed', bigEndian: false };

interface Channel {
  rate: number;
  opaque: boolean;
  /** Its first sample's place in a record. */
  start: number;
}

interface Term {
  /** The history of this channel or of an earlier one. */
  history: Int16Array;
  lag: number;
  w0: number;
  w1: number;
}

interface Stage {
  meanExponent: number;
  /** The weights' shift, less the history's. */
  shift: number;
  terms: Term[];
}

interface Tile {
  model: Model;
  plans: Reader;
  steps: number;
  /** Of each channel so far, by sample. */
  histories: Int16Array[];
}

const clamp16 = (value: number): number => Math.max(-32_768, Math.min(value, 32_767));

function readChannels(reader: Reader): Channel[] {
  const channels: Channel[] = [];
  let start = 0;
  for (let count = reader.varint(); count > 0; count = reader.varint()) {
    const code = reader.varint();
    must(code < 2 ** 32 && channels.length + count <= MAX_CHANNELS, 'there are too many channels');
    const rate = code >>> 1;
    for (; count > 0; count--, start += rate)
      channels.push({ rate, opaque: code % 2 === 1, start });
  }
  return channels.filter(({ rate }) => rate > 0);
}

function readStage({ plans, histories }: Tile, historyShift: number): Stage {
  const meanExponent = plans.bits(5);
  must(meanExponent <= MAX_MEAN_EXPONENT, "a stage's mean is too large");
  const termCount = plans.count(MAX_TERMS);
  if (termCount === 0) return { meanExponent, shift: 0, terms: [] };
  const [weightShift, lowBits] = [plans.bits(4), plans.bits(4)];
  const readWeight = (): number => {
    const weight = Number(unzigzagBig(plans.scaled(lowBits)));
    must(weight === clamp16(weight), 'a weight is too large');
    return weight;
  };
  const terms = times(termCount, () => {
    const distance = plans.bits(1) ? plans.bits(6) + 1 : 0;
    const lag = distance > 0 ? plans.bits(2) - 1 : 2 * plans.bits(4) + 1;
    const history = item(histories, histories.length - 1 - distance);
    return { history, lag, w0: readWeight(), w1: readWeight() };
  });
  return { meanExponent, shift: weightShift - historyShift, terms };
}

function predict({ terms, shift }: Stage, laneStart: number, step: number, steps: number): number {
  let total = 0;
  for (const { history, lag, w0, w1 } of terms) {
    const at = step - lag;
    if (at >= 0 && at < steps) total = (total + w0 * (history[laneStart + at] ?? 0)) | 0;
    if (at >= 1) total = (total + w1 * (history[laneStart + at - 1] ?? 0)) | 0;
  }
  return shift > 0 ? (total + (1 << (shift - 1))) >> shift : total << -shift;
}

interface Lane {
  number: number;
  mean: number;
  lead: number;
  rawBits: number;
  /** The last residual, zigzagged. */
  u: number;
}

/** One step's turns, which leave each lane's residual in it. */
function readResiduals(model: Model, stream: Stream, lanes: Lane[]): void {
  for (const lane of lanes) {
    const size = lane.mean + 4;
    const below = bitLength(size) - 2;
    const level = 2 * below + (size >> below) - 4;
    const extra = Math.max(level - 14, 0) >> 1;
    const token = stream.symbol(lane.number, model[level - 2 * extra]);
    lane.lead = leadOf(token);
    lane.rawBits = Math.min(rawBitsOf(token) + extra, MAX_RAW_BITS);
  }
  for (const lane of lanes) lane.u = stream.bits(lane.number, Math.min(lane.rawBits, STEP_BITS));
  for (const lane of lanes) {
    const high = stream.bits(lane.number, Math.max(lane.rawBits - STEP_BITS, 0));
    lane.u = ((lane.lead << lane.rawBits) + (high << STEP_BITS) + lane.u) >>> 0;
    lane.mean += (16 * Math.min(lane.u, MAX_COUNTED) - lane.mean) >> 3;
  }
}

/** The plane of the tile's next channel, padded to whole steps. An empty stream is undefined. */
function decodeChannel(tile: Tile, stream: Stream | undefined): Int32Array {
  const { plans, steps } = tile;
  const differences = new Int32Array(LANES * steps);
  const history = new Int16Array(LANES * steps);
  tile.histories.push(history);
  const first = plans.signed();
  const historyShift = plans.count(MAX_HISTORY_SHIFT);
  const stageCount = plans.bits(3);
  must(stageCount <= MAX_STAGES, 'a plan has too many stages');

  let step = 0;
  for (let index = 0; index < stageCount; index++) {
    must(stream, 'a channel that has stages has no stream');
    const stage = readStage(tile, historyShift);
    const mean = 1 << stage.meanExponent;
    const lanes = times(LANES, (number): Lane => ({ number, mean, lead: 0, rawBits: 0, u: 0 }));
    const end = index === stageCount - 1 ? steps : Math.min(2 ** (index + 1), steps);
    for (; step < end; step++) {
      readResiduals(tile.model, stream, lanes);
      for (const { number, u } of lanes) {
        const difference = (predict(stage, number * steps, step, steps) + unzigzag(u)) | 0;
        differences[number * steps + step] = difference;
        history[number * steps + step] = clamp16(difference >> historyShift);
      }
    }
  }
  let sample = first;
  return differences.map((difference) => (sample = (sample + difference) | 0));
}

/** A tile's streams, each with its share of the channels. */
function readStreams(
  reader: Reader,
  version: number,
  channels: Channel[],
): [Stream | undefined, Channel[]][] {
  if (version === 1) return [[new Stream(reader.sized(), LANES), channels]];
  const count = reader.varint();
  must(count >= 1 && count <= channels.length, 'a tile has the wrong number of streams');
  const firstOf = (index: number): number => Math.floor((index * channels.length) / count);
  return times(count, (index) => {
    const bytes = reader.sized();
    const stream = bytes.length > 0 ? new Stream(bytes, LANES) : undefined;
    return [stream, channels.slice(firstOf(index), firstOf(index + 1))];
  });
}

/** The records of `samples` samples in all. */
function decodeRecords(
  version: number,
  reader: Reader,
  type: SampleType,
  samples: number,
  opaque: Reader,
): Buffer {
  const channels = readChannels(reader);
  const recordSamples = sum(channels.map(({ rate }) => rate));
  const records = samples / recordSamples;
  must(Number.isInteger(records), 'a recording is not whole records');
  const model = readModel(reader, MODEL_ROWS, MODEL_SYMBOLS);
  const output = Buffer.alloc(samples * type.bytes);
  const place = ({ rate, start }: Channel, firstSample: number, bytes: Buffer): void =>
    bytes.forEach((byte, at) => {
      const sample = firstSample + Math.floor(at / type.bytes);
      const index = Math.floor(sample / rate) * recordSamples + start + (sample % rate);
      output[index * type.bytes + (at % type.bytes)] = byte;
    });

  for (const channel of channels.filter((one) => one.opaque)) {
    place(channel, 0, opaque.bytes(channel.rate * records * type.bytes));
  }
  opaque.finish();

  const signals = channels.filter((one) => !one.opaque);
  for (const rate of new Set(signals.map((one) => one.rate).sort((a, b) => a - b))) {
    const total = rate * records;
    const length = LANES * Math.ceil(total / (LANES * Math.ceil(total / TILE_SAMPLES)));
    for (let start = 0; start < total; start += length) {
      const count = Math.min(length, total - start);
      const [plans, side] = [new Reader(reader.sized()), new Reader(reader.sized())];
      const tile: Tile = { model, plans, steps: Math.ceil(count / LANES), histories: [] };
      const group = signals.filter((one) => one.rate === rate);
      for (const [stream, members] of readStreams(reader, version, group)) {
        for (const channel of members) {
          const plane = decodeChannel(tile, stream).subarray(0, count);
          place(channel, start, samplesOf(plane, side, type));
        }
        stream?.finish();
      }
      for (const part of [plans, side]) part.finish();
    }
  }
  reader.finish();
  return output;
}

function packed212(words: Buffer): Buffer {
  const output = Buffer.alloc((3 * words.length) / 4);
  for (let pair = 0; 4 * pair < words.length; pair++) {
    const [a, b] = [words.readUInt16LE(4 * pair), words.readUInt16LE(4 * pair + 2)];
    output.set([a, ((a >> 8) & 15) | (((b >> 8) & 15) << 4), b], 3 * pair);
  }
  return output;
}

export function waveform(
  { body, inputs: [opaque = NOTHING], size }: Step,
  version: number,
): Buffer {
  must(size <= MAX_BYTES, 'a recording is too large');
  const reader = new Reader(body);
  const type = readSampleType(reader);
  if (type.encoding !== 'format 212') {
    return decodeRecords(version, reader, type, size / type.bytes, new Reader(opaque));
  }
  must(opaque.length === 0, 'format 212 has an opaque channel');
  return packed212(decodeRecords(version, reader, INT16, (2 * size) / 3, new Reader(NOTHING)));
}
