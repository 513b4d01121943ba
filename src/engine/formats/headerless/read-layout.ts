// Turns a layout, guessed or stated, into regions.
import type { Probe } from '../../layout/byte-source.js';
import {
  unitBytes,
  type ChannelShape,
  type RecordingShape,
  type VolumeShape,
} from '../../layout/shape.js';
import { type Reading } from '../reading.js';
import { MAX_CHANNELS, readRecording } from '../recording.js';
import type { ChannelFacts } from '../recording-facts.js';
import { stampedRegions, withoutStamps } from '../runs-of-records.js';
import { UNSCALED } from '../scale.js';
import { readVolume } from '../volume.js';
import { PLAIN_VOLUME, colourOf, type VolumeFacts } from '../volume-facts.js';
import { numberedSeriesOf } from './numbered-files.js';
import {
  isOneRegion,
  plainLayout,
  recordBytes,
  widthOf,
  type SampleLayout,
} from './sample-layout.js';

function readChannels(size: number, layout: SampleLayout, shape: RecordingShape): Reading {
  const { offset, stamp, rate = NaN } = layout;
  const stampChannel = { samples: stamp / widthOf(shape.sample), opaque: true };
  const channels = stamp > 0 ? [stampChannel, ...shape.channels] : shape.channels;
  const fastest = Math.max(...shape.channels.map(({ samples }) => samples));
  const factsOf = ({ opaque }: ChannelShape, index: number): ChannelFacts =>
    opaque
      ? { name: '', ...UNSCALED, isStamp: true }
      : { name: String(index + (stamp > 0 ? 0 : 1)), ...UNSCALED };
  return readRecording(
    { size },
    {
      offset,
      shape: { ...shape, channels },
      recordSeconds: fastest / rate,
      facts: () => ({
        channels: channels.map(factsOf),
      }),
    },
  );
}

function readSlices(size: number, offset: number, shape: VolumeShape): Reading {
  const depths = [Math.max(1, Math.floor((size - offset) / unitBytes(shape)))];
  const facts = (): VolumeFacts => ({ ...PLAIN_VOLUME, colour: colourOf(shape.components) });
  return readVolume({ size }, { offset, shape, depths, facts });
}

function readOneRegion(size: number, layout: SampleLayout): Reading {
  const { shape, offset } = layout;
  return shape.kind === 'recording'
    ? readChannels(size, layout, shape)
    : readSlices(size, offset, shape);
}

/** A viewer sees the samples as if no stamps lay between them. */
function readSeparateRecords(probe: Probe, end: number, layout: SampleLayout): Reading {
  const { shape, rate } = layout;
  const period = recordBytes(layout);
  const joined = withoutStamps(
    { size: end, read: (...range) => probe.read(...range) },
    layout,
    period,
  );
  const view = readOneRegion(joined.size, { ...plainLayout(shape, 0), rate });
  return {
    summary: view.summary,
    regions: stampedRegions(layout, period, end, shape),
    arrays: () => [{ name: '', bytes: joined.size, view: () => ({ ...view, samples: joined }) }],
  };
}

export function readLayout(probe: Probe, layout: SampleLayout): Reading {
  const { shape, offset, stamp } = layout;
  const end = probe.size - layout.trailer;
  const isFull = stamp > 0 && shape.kind === 'recording' && shape.channels.length === MAX_CHANNELS;
  if (isFull || !isOneRegion(layout)) return readSeparateRecords(probe, end, layout);
  const isSlice = shape.kind === 'volume' && end - offset < 2 * unitBytes(shape);
  return {
    ...readOneRegion(end, layout),
    series: isSlice ? numberedSeriesOf(probe, shape) : undefined,
  };
}
