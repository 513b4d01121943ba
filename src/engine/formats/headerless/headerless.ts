import type { Probe } from '../../layout/byte-source.js';
import { sampleTypeCode } from '../../layout/sample-type.js';
import { readBuffer, unlessUnreadable, type Match } from '../reading.js';
import { withEdges } from './edges.js';
import { MIN_INFERRED_BYTES, centreOf, firstLook, type Look } from './first-look.js';
import { inferLayout } from './infer-layout.js';
import { likelyCounts } from './interleaved.js';
import { manyOfItsExtension, numberedRelatives } from './numbered-files.js';
import { readLayout } from './read-layout.js';
import { hasRuns, recordBytes, type SampleLayout } from './sample-layout.js';
import { formatLayout, parseLayout } from './stated-layout.js';

/** On a smaller file with no relatives, a guess costs more time than it can save room. */
const MIN_LONE_BYTES = 64 * 1024;
/** A file is unlikely to hold a whole number of records this long by chance. */
const TELLING_RECORD_BYTES = 256;

// eslint-disable-next-line no-control-regex
const NOT_IN_TEXT = /[\0-\x08\x0e-\x1a]/;

/** The middle file of a set, which stands for the others. */
interface Example {
  size: number;
  outline?: string;
  layout?: SampleLayout;
}

const examples = new WeakMap<readonly string[], Example | undefined>();

function isText(head: Buffer): boolean {
  const hasLines = head.length < MIN_INFERRED_BYTES || head.includes('\n');
  return hasLines && !NOT_IN_TEXT.test(head.toString('latin1'));
}

function exampleOf(probe: Probe, names: readonly string[] | undefined): Example | undefined {
  if (!names || examples.has(names)) return names && examples.get(names);
  const example = unlessUnreadable(() => {
    const middle = probe.sibling(names[names.length >> 1] ?? probe.name);
    const look = middle && firstLook(middle);
    return (
      middle && {
        size: middle.size,
        outline: look && outlineOf(look),
        layout: look && inferLayout(middle, look),
      }
    );
  });
  examples.set(names, example);
  return example;
}

/** The type and the channels that a first look suggests. */
function outlineOf(look: Look): string {
  const [typing] = look.typings;
  return [sampleTypeCode(typing.sample), typing.phase, likelyCounts(look, typing)[0]].join();
}

/** An example's layout, if the file looks as that does. */
function borrowed(probe: Probe, look: Look, example: Example): SampleLayout | undefined {
  const { layout } = example;
  if (!layout || probe.size <= layout.offset + layout.trailer) return undefined;
  const { shape, stamp } = layout;
  const record = recordBytes(layout);
  if (record >= TELLING_RECORD_BYTES && (probe.size - example.size) % record === 0) {
    const [{ sample }] = look.typings;
    if (sample.bits === shape.sample.bits) return layout;
  }
  const isPlain = shape.kind === 'recording' && stamp === 0 && !hasRuns(shape);
  return isPlain && outlineOf(look) === example.outline
    ? withEdges(probe, layout, shape, centreOf(look))
    : undefined;
}

/** Numbered files of one size share a layout, so that they agree. So do many like files, to save time. */
function guessLayout(probe: Probe): SampleLayout | undefined {
  if (probe.size < MIN_INFERRED_BYTES) return undefined;
  const relative = exampleOf(probe, numberedRelatives(probe));
  if (relative?.size === probe.size) return relative.layout;
  const look = probe.size >= MIN_LONE_BYTES ? firstLook(probe) : undefined;
  if (!look) return undefined;
  const example = relative ?? exampleOf(probe, manyOfItsExtension(probe));
  return (example && borrowed(probe, look, example)) ?? inferLayout(probe, look);
}

/** Takes any file of no known format that is not text. */
export function recogniseHeaderless(
  head: Buffer,
  probe: Probe,
  stated?: string,
): Match | undefined {
  // Samples may follow a long header of text.
  const middle = (): Buffer => readBuffer(probe, Math.floor(probe.size / 2), head.length);
  if (
    isText(head) &&
    (probe.size < MIN_LONE_BYTES || !NOT_IN_TEXT.test(middle().toString('latin1')))
  )
    return undefined;
  const layout = stated === undefined ? guessLayout(probe) : parseLayout(stated);
  if (!layout) return undefined;
  return {
    kind: layout.shape.kind,
    format: 'Raw samples',
    read: () => ({ ...readLayout(probe, layout), layout: formatLayout(layout) }),
  };
}
