// Turns a layout, guessed or stated, into regions.
import type { Probe } from '../../layout/byte-source.js';
import { unitBytes, type RecordingShape, type VolumeShape } from '../../layout/shape.js';
import { type Reading } from '../reading.js';
import { readRecording } from '../recording.js';
import { stampedRegions, withoutStamps } from '../runs-of-records.js';
import { UNSCALED } from '../scale.js';
import { readVolume } from '../volume.js';
import { PLAIN_VOLUME, colourOf, type VolumeFacts } from '../volume-facts.js';
import { numberedSeriesOf } from './numbered-files.js';
import { plainLayout, recordBytes, type SampleLayout } from './sample-layout.js';

function readChannels(size: number, layout: SampleLayout, shape: RecordingShape): Reading {
  const { offset, rate = NaN } = layout;
  const fastest = Math.max(...shape.channels.map(({ samples }) => samples));
  return readRecording(
    { size },
    {
      offset,
      shape,
      recordSeconds: fastest / rate,
      facts: () => ({
        channels: shape.channels.map((_, index) => ({ name: String(index + 1), ...UNSCALED })),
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
function readStamped(probe: Probe, end: number, layout: SampleLayout): Reading {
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
  if (stamp > 0) return readStamped(probe, end, layout);
  const isSlice = shape.kind === 'volume' && end - offset < 2 * unitBytes(shape);
  return {
    ...readOneRegion(end, layout),
    series: isSlice ? numberedSeriesOf(probe, shape) : undefined,
  };
}
