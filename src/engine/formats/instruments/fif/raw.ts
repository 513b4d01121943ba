// A raw recording: buffers of multiplexed samples, with skips where nothing was saved.
import type { ByteSource } from '../../../layout/byte-source.js';
import { unitBytes, type Region } from '../../../layout/shape.js';
import { Unreadable } from '../../reading.js';
import { evenChannels } from '../../recording.js';
import type { ChannelFacts, RecordRun } from '../../recording-facts.js';
import type { View } from '../coded-as.js';
import { clockOfInstant } from '../fields.js';
import { runsOf } from '../pauses.js';
import {
  bytesOfSegment,
  segmentRegions,
  viewSegments,
  wholeRecords,
  type Segment,
} from '../segments.js';
import { channelFacts } from './channels.js';
import type { Measurement, Part } from './contents.js';
import { Kind, numberIn, numbersOf } from './tags.js';

export const UNKNOWN_TYPE = 'Its samples are of an unknown type.';

function channelsOf({ channelCount, channels }: Measurement, components: number): ChannelFacts[] {
  return Array.from({ length: channelCount }, (_, at) =>
    channelFacts(channels[at], at, channels[at]?.range),
  ).flatMap((facts) =>
    components === 1
      ? [facts]
      : ['real', 'imaginary'].map((part) => ({ ...facts, name: `${facts.name} ${part}` })),
  );
}

export function readRaw(source: ByteSource, part: Part): [Region[], View] {
  const { measurement, tags } = part;
  const first = tags.find(({ kind, length }) => kind === Kind.buffer && length > 0);
  if (!first) throw new Unreadable('It holds no whole record.');
  const { sample, components = 1 } = numbersOf(first) ?? {};
  if (!sample) throw new Unreadable(UNKNOWN_TYPE);
  const { channelCount, rate, date } = measurement;
  const shape = evenChannels(sample, channelCount * components);
  const recordBytes = unitBytes(shape);

  const [segments, starts]: [Segment[], RecordRun[]] = [[], []];
  let [firstRecord, skippedBuffers, sampleNumber] = [0, 0, part.firstSample];
  for (const tag of tags) {
    if (tag.kind === Kind.skip) skippedBuffers += numberIn(tag) || 0;
    if (tag.kind === Kind.skipSamples) sampleNumber += numberIn(tag) || 0;
    if (tag.kind !== Kind.buffer) continue;
    const segment = wholeRecords(tag, recordBytes, source.size);
    if (segment.length === 0 || numbersOf(tag)?.sample.bits !== sample.bits) continue;
    const records = bytesOfSegment(segment) / recordBytes;
    // A skip counts buffers as long as the one that follows it.
    sampleNumber += (skippedBuffers * segment.length) / recordBytes;
    segments.push(segment);
    starts.push({ firstRecord, startSeconds: sampleNumber / rate });
    [firstRecord, skippedBuffers, sampleNumber] = [
      firstRecord + records,
      0,
      sampleNumber + records,
    ];
  }
  const view = viewSegments(source, segments, {
    shape,
    recordSeconds: 1 / rate,
    facts: () => ({
      channels: channelsOf(measurement, components),
      recordRuns: runsOf(starts, 1 / rate, 0.5 / rate),
      clock: date > 0 ? clockOfInstant(1000 * (date + (starts[0]?.startSeconds ?? 0))) : undefined,
    }),
  });
  return [segmentRegions(segments, shape, source.size), view];
}
