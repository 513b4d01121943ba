// Neuroscan's continuous files: a header, an entry for each electrode, the samples, and a table of events.
import type { ByteSource } from '../../layout/byte-source.js';
import { sampleValues, samplesOf } from '../../layout/sample-values.js';
import { unitBytes, type RecordingShape } from '../../layout/shape.js';
import {
  bounded,
  decimal,
  readBuffer,
  readExactly,
  sampleType,
  startsWith,
  type Reading,
  type Recogniser,
} from '../reading.js';
import { MAX_CHANNELS, evenChannels, readRecording } from '../recording.js';
import { clockOf, type ChannelFacts } from '../recording-facts.js';
import { scaleOf } from '../scale.js';
import { splitName } from '../sidecar.js';
import { textAt } from './fields.js';

const At = {
  time: 235,
  count: 370,
  rate: 376,
  samples: 864,
  events: 886,
  blockBytes: 894,
  end: 900,
} as const;
const Electrode = {
  labelBytes: 10,
  baseline: 47,
  sensitivity: 59,
  calibration: 71,
  end: 75,
} as const;
const SENSITIVITY_UNIT = 204.8;
const EXCERPT_BYTES = 64 * 1024;
const OFFSET_RANGE = 2 ** 32;

const ANT_NEURO = 'It is ANT Neuro’s kind of CNT file, whose samples are already compressed.';

function channelFacts(entry: Buffer, at: number): ChannelFacts {
  const sensitivity = entry.readFloatLE(Electrode.sensitivity) / SENSITIVITY_UNIT;
  const slope = sensitivity * entry.readFloatLE(Electrode.calibration);
  return {
    name: textAt(entry, 0, Electrode.labelBytes) || String(at + 1),
    ...scaleOf(slope, -entry.readInt16LE(Electrode.baseline) * slope, 'µV'),
  };
}

/** The events' offset wraps round in a file over 4 GiB, and is 0 in one that was never closed. */
function endOfSamples(head: Buffer, offset: number, size: number): number {
  const stated = head.readUInt32LE(At.events);
  const events = stated + Math.floor((size - stated) / OFFSET_RANGE) * OFFSET_RANGE;
  return stated > 0 && events > offset ? events : size;
}

/** What a byte costs when each sample is predicted from the one before it in its channel. */
function costOf(excerpt: Buffer, { sample, channels }: RecordingShape): number {
  const lag = channels[0]?.samples === 1 ? channels.length : 1;
  if (excerpt.length * 8 <= lag * sample.bits) return Infinity;
  return sampleValues().predictionBits(samplesOf(excerpt, sample), lag) / sample.bits;
}

/** No field gives the samples' width. Their count does where it is right, and otherwise they do. */
function shapeOf(head: Buffer, source: ByteSource, offset: number, end: number): RecordingShape {
  const count = head.readUInt16LE(At.count);
  const [narrow, wide] = ([16, 32] as const).map((bits) => {
    // Some amplifiers store a block of each channel in turn.
    const block = (head.readInt32LE(At.blockBytes) * 8) / bits;
    const isBlocked =
      Number.isInteger(block) && block > 1 && (block * count * bits) / 8 <= end - offset;
    return evenChannels(sampleType('signed', bits), count, isBlocked ? block : 1);
  }) as [RecordingShape, RecordingShape];
  const statedBits = ((end - offset) * 8) / (head.readUInt32LE(At.samples) * count);
  const stated = [narrow, wide].find(({ sample }) => sample.bits === statedBits);
  if (stated) return stated;
  const bytes = readBuffer(source, offset, Math.min(end - offset, EXCERPT_BYTES + 4 * count));
  const excerpt = bytes.subarray(0, bytes.length - (bytes.length % 4));
  return costOf(excerpt, wide) < costOf(excerpt, narrow) ? wide : narrow;
}

function readCnt(source: ByteSource): Reading {
  const head = readExactly(source, 0, At.end);
  const count = bounded('channel count', head.readUInt16LE(At.count), 1, MAX_CHANNELS);
  const entries = readExactly(source, At.end, count * Electrode.end);
  const offset = At.end + entries.length;
  const end = endOfSamples(head, offset, source.size);
  const shape = shapeOf(head, source, offset, end);
  const block = shape.channels[0]?.samples ?? 1;
  const stated = Math.ceil(head.readUInt32LE(At.samples) / block);
  return readRecording(
    { size: end },
    {
      offset,
      shape,
      recordSeconds: block / head.readUInt16LE(At.rate),
      facts: () => ({
        channels: shape.channels.map((_, at) =>
          channelFacts(entries.subarray(at * Electrode.end), at),
        ),
        // A file that was cut down keeps its length, with leftovers after its samples.
        records: stated > 0 && stated * unitBytes(shape) < end - offset ? stated : undefined,
        // Its date may have the day or the month first.
        clock: clockOf(textAt(head, At.time, 12).split(':').map(decimal), []),
      }),
    },
  );
}

/** Averages and epochs start the same way, so the name must agree. */
export const recogniseNeuroscan: Recogniser = (head, probe) => {
  if (splitName(probe.name).extension !== 'cnt') return undefined;
  if (startsWith(head, 'RIFF') || startsWith(head, 'RF64'))
    return { kind: 'other', format: 'ANT Neuro CNT', read: () => ({ reason: ANT_NEURO }) };
  if (!/^version/i.test(textAt(head, 0, 12))) return undefined;
  return { kind: 'recording', format: 'Neuroscan CNT', read: () => readCnt(probe) };
};
