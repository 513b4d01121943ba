import { counted } from '../base/wording.js';
import type { ByteSource } from '../layout/byte-source.js';
import { evenRecording } from '../layout/records.js';
import { MAX_CHANNELS, unitBytes, type RecordingShape, type SampleType } from '../layout/shape.js';
import { Unreadable, bounded, describeSample, type Reading } from './reading.js';
import type { RecordingFacts } from './recording-facts.js';

export { MAX_CHANNELS };

export interface RecordingHeader {
  offset: number;
  shape: RecordingShape;
  /** Anything but a positive number means that the rate is unknown. */
  recordSeconds: number;
  facts(): Omit<RecordingFacts, 'kind' | 'recordSeconds'>;
}

/** Channels that each have the same number of samples in a record. */
export function evenChannels(sample: SampleType, count: number, samples = 1): RecordingShape {
  return evenRecording(sample, bounded('channel count', count, 1, MAX_CHANNELS), samples);
}

function summarise(shape: RecordingShape, recordSeconds: number | null): string {
  const signals = shape.channels.filter((channel) => !channel.opaque && channel.samples > 0);
  const parts = [counted(signals.length, 'channel')];
  if (recordSeconds !== null) {
    const rates = signals.map(({ samples }) => Number((samples / recordSeconds).toPrecision(6)));
    const [lowest, highest] = [Math.min(...rates), Math.max(...rates)];
    parts.push(lowest === highest ? `${lowest} Hz` : `${lowest} to ${highest} Hz`);
  }
  return [...parts, describeSample(shape.sample)].join(', ');
}

/** Models the whole records that the file really holds, whatever count its header claims. */
export function readRecording(source: Pick<ByteSource, 'size'>, header: RecordingHeader): Reading {
  const { shape } = header;
  if (shape.channels.every((channel) => channel.opaque || channel.samples === 0)) {
    throw new Unreadable('It holds no signal.');
  }
  const offset = bounded('data offset', header.offset, 0);
  const available = source.size - offset;
  if (available < unitBytes(shape)) throw new Unreadable('It holds no whole record.');
  const hasRate = header.recordSeconds > 0 && Number.isFinite(header.recordSeconds);
  const recordSeconds = hasRate ? header.recordSeconds : null;
  return {
    summary: summarise(shape, recordSeconds),
    regions: [{ offset, length: available - (available % unitBytes(shape)), shape }],
    facts: () => ({ kind: 'recording', recordSeconds, ...header.facts() }),
  };
}
