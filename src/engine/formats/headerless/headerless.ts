import type { Probe } from '../../layout/byte-source.js';
import { unitBytes } from '../../layout/shape.js';
import { unlessUnreadable, type Match, type Reading } from '../reading.js';
import { readRecording } from '../recording.js';
import { UNSCALED } from '../scale.js';
import { readVolume } from '../volume.js';
import { PLAIN_VOLUME, colourOf } from '../volume-facts.js';
import { MIN_INFERRED_BYTES, inferLayout } from './infer-layout.js';
import { numberedRelatives, numberedSeriesOf } from './numbered-files.js';
import { formatLayout, parseLayout, type SampleLayout } from './stated-layout.js';

/** On a smaller file with no relatives, a guess costs more time than it can save room. */
const MIN_LONE_BYTES = 64 * 1024;

// eslint-disable-next-line no-control-regex
const NOT_IN_TEXT = /[\0-\x08\x0e-\x1a]/;

/** The size and the layout of the middle file of each set of numbered files. */
const examples = new WeakMap<readonly string[], { size?: number; layout?: SampleLayout }>();

function isText(head: Buffer): boolean {
  const hasLines = head.length < MIN_INFERRED_BYTES || head.includes('\n');
  return hasLines && !NOT_IN_TEXT.test(head.toString('latin1'));
}

/** Numbered files of one size share the layout of the middle one, so that they agree. */
function guessLayout(probe: Probe): SampleLayout | undefined {
  if (probe.size < MIN_INFERRED_BYTES) return undefined;
  const relatives = numberedRelatives(probe);
  if (relatives) {
    const example =
      examples.get(relatives) ??
      unlessUnreadable(() => {
        const middle = probe.sibling(relatives[relatives.length >> 1] ?? probe.name);
        return middle && { size: middle.size, layout: inferLayout(middle) };
      }) ??
      {};
    examples.set(relatives, example);
    if (example.size === probe.size) return example.layout;
  }
  return probe.size >= MIN_LONE_BYTES ? inferLayout(probe) : undefined;
}

function readSamples(probe: Probe, { shape, offset, rate = NaN }: SampleLayout): Reading {
  if (shape.kind === 'recording') {
    return readRecording(probe, {
      offset,
      shape,
      recordSeconds: 1 / rate,
      facts: () => ({
        channels: shape.channels.map((_, index) => ({ name: String(index + 1), ...UNSCALED })),
      }),
    });
  }
  const slices = Math.max(1, Math.floor((probe.size - offset) / unitBytes(shape)));
  return {
    ...readVolume(probe, {
      offset,
      shape,
      depths: [slices],
      facts: () => ({ ...PLAIN_VOLUME, colour: colourOf(shape.components) }),
    }),
    series: slices === 1 ? numberedSeriesOf(probe, shape) : undefined,
  };
}

/** Takes any file of no known format that is not text. */
export function recogniseHeaderless(
  head: Buffer,
  probe: Probe,
  stated?: string,
): Match | undefined {
  if (isText(head)) return undefined;
  const layout = stated === undefined ? guessLayout(probe) : parseLayout(stated);
  if (!layout) return undefined;
  return {
    kind: layout.shape.kind,
    format: 'Raw samples',
    read: () => ({ ...readSamples(probe, layout), layout: formatLayout(layout) }),
  };
}
