// Records that hold time stamps, counts or markers beside their samples.
import { rangeOf, type ByteSource } from '../../layout/byte-source.js';
import { unitBytes, type RecordingShape, type SampleType } from '../../layout/shape.js';
import { Unreadable, bounded, readBuffer, type Reading } from '../reading.js';
import { MAX_CHANNELS, readRecording, type RecordingHeader } from '../recording.js';
import type { ChannelFacts } from '../recording-facts.js';
import { stampedRegions, withoutStamps } from '../runs-of-records.js';
import { UNSCALED } from '../scale.js';
import { codedAs } from './coded-as.js';
import { runsOfStamps } from './pauses.js';

/** Stamps are rounded and jitter, so a pause is longer than this many samples. */
export const LEAST_PAUSE_SAMPLES = 1.5;
const STAMP_BYTES = 8;

/** A channel, with the count of its samples in a record. */
export interface Field extends ChannelFacts {
  samples: number;
}

/** Each word is a channel of its own: from one record to the next it stays, or rises by a fixed step. */
export function stampWords(count: number): Field[] {
  return new Array<Field>(count).fill({ ...UNSCALED, name: '', isStamp: true, samples: 1 });
}

export interface StampedHeader {
  offset: number;
  sample: SampleType;
  fields: Field[];
  recordSeconds: number;
  /** When a record starts, from its first eight bytes. */
  secondsOf(stamp: Buffer): number;
}

/** For records that hold one channel's samples after another's, with their time in front. */
export function readStamped(source: ByteSource, header: StampedHeader): Reading {
  const { offset, sample, fields, recordSeconds } = header;
  bounded('channel count', fields.length, 1, MAX_CHANNELS);
  const shapeOf = (areStampsOpaque: boolean): RecordingShape => ({
    kind: 'recording',
    sample,
    channels: fields.map(({ samples, isStamp = false }) => ({
      samples,
      opaque: isStamp && areStampsOpaque,
    })),
  });
  const shape = shapeOf(true);
  const recordBytes = unitBytes(shape);
  const mostSamples = Math.max(...fields.map(({ samples }) => samples));
  const secondsAt = (record: number): number => {
    const stamp = readBuffer(source, offset + record * recordBytes, STAMP_BYTES);
    return stamp.length < STAMP_BYTES ? NaN : header.secondsOf(stamp);
  };
  const reading = readRecording(source, {
    offset,
    shape,
    recordSeconds,
    facts: () => ({
      channels: fields,
      recordRuns: runsOfStamps(
        Math.floor((source.size - offset) / recordBytes),
        secondsAt,
        recordSeconds,
        (LEAST_PAUSE_SAMPLES * recordSeconds) / mostSamples,
      ),
    }),
  });
  // A summary counts no stamps. They are predicted like samples, since a general codec cannot count.
  const coded = shapeOf(false);
  return { ...reading, regions: reading.regions?.map((region) => ({ ...region, shape: coded })) };
}

/** Packets of one length, each a head and then multiplexed samples. */
export interface Packets {
  offset: number;
  headBytes: number;
  sampleBytes: number;
}

/** Shows and codes the samples of short packets end to end. */
export function readPackets(
  source: ByteSource,
  { offset, headBytes, sampleBytes }: Packets,
  describe: (count: number) => Omit<RecordingHeader, 'offset'>,
): Reading {
  const [stamps, period] = [{ offset, stamp: headBytes }, headBytes + sampleBytes];
  const count = Math.floor((source.size - offset) / period);
  if (count < 1) throw new Unreadable('It holds no whole record.');
  const end = offset + count * period;
  const header = describe(count);
  const samples = withoutStamps(rangeOf(source, 0, end), stamps, period);
  return codedAs(stampedRegions(stamps, period, end, header.shape), {
    ...readRecording(samples, { ...header, offset: 0 }),
    samples,
  });
}
