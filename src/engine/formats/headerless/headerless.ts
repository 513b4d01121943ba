import type { ByteSource, Probe } from '../../layout/byte-source.js';
import { sampleTypeCode } from '../../layout/sample-type.js';
import { readBuffer, unlessUnreadable, type Match } from '../reading.js';
import { withEdges } from './edges.js';
import { MIN_INFERRED_BYTES, centreOf, firstLook, lookAtEnd, type Look } from './first-look.js';
import { inferLayout } from './infer-layout.js';
import { likelyCounts } from './interleaved.js';
import { manyOfItsExtension, numberedRelatives } from './numbered-files.js';
import { readLayout } from './read-layout.js';
import { hasRuns, recordBytes, type SampleLayout } from './sample-layout.js';
import { formatLayout, parseLayout } from './stated-layout.js';

/** On a smaller file with no relatives, a guess costs more time than it can save room. */
const MIN_LONE_BYTES = 16 * 1024;
/** A smaller one of many like files is looked at only if their example holds samples. */
const SHORT_BYTES = 64 * 1024;
/** A file is unlikely to hold a whole number of records this long by chance. */
const TELLING_RECORD_BYTES = 256;

// eslint-disable-next-line no-control-regex
const NOT_IN_TEXT = /[\0-\x08\x0e-\x1a]/;

/** What the middle file of a set shows, which stands for the others. */
interface Example {
  size: number;
  outline?: string;
  layout?: SampleLayout;
}

/** By the set's list of names. The example is worked out only once a file needs it. */
const middleSizes = new WeakMap<readonly string[], number>();
const examples = new WeakMap<readonly string[], Example>();

function isText(head: Buffer): boolean {
  const hasLines = head.length < MIN_INFERRED_BYTES || head.includes('\n');
  return hasLines && !NOT_IN_TEXT.test(head.toString('latin1'));
}

export function hasTextMiddle(source: ByteSource): boolean {
  const middle = readBuffer(source, Math.floor(source.size / 2), 2 * MIN_INFERRED_BYTES);
  return !NOT_IN_TEXT.test(middle.toString('latin1'));
}

function middleOf(probe: Probe, names: readonly string[]): Probe | undefined {
  return probe.sibling(names[names.length >> 1] ?? probe.name);
}

function middleSize(probe: Probe, names: readonly string[]): number {
  const size = middleSizes.get(names) ?? unlessUnreadable(() => middleOf(probe, names)?.size) ?? 0;
  middleSizes.set(names, size);
  return size;
}

function layoutAtEnd(file: Probe): SampleLayout | undefined {
  const look = lookAtEnd(file);
  return look && inferLayout(file, look);
}

/** Heeds no neighbour. */
export function guessAlone(file: Probe, look = firstLook(file)): SampleLayout | undefined {
  return (look && inferLayout(file, look)) ?? layoutAtEnd(file);
}

function exampleOf(probe: Probe, names: readonly string[]): Example {
  const find = (): Omit<Example, 'size'> | undefined => {
    const file = middleOf(probe, names);
    const look = file && firstLook(file);
    return file && { outline: look && outlineOf(look), layout: guessAlone(file, look) };
  };
  const example = examples.get(names) ?? {
    size: middleSize(probe, names),
    ...unlessUnreadable(find),
  };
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
  const relatives = numberedRelatives(probe);
  if (relatives && middleSize(probe, relatives) === probe.size)
    return exampleOf(probe, relatives).layout;
  if (probe.size < MIN_LONE_BYTES) return undefined;
  const alike = relatives ?? manyOfItsExtension(probe);
  const example = alike && exampleOf(probe, alike);
  const isUnlikely = example && !example.layout;
  if (isUnlikely && probe.size < SHORT_BYTES) return undefined;
  const look = firstLook(probe);
  const layout = look && ((example && borrowed(probe, look, example)) ?? inferLayout(probe, look));
  return layout ?? (isUnlikely ? undefined : layoutAtEnd(probe));
}

/** Takes any file of no known format that is not text. */
export function recogniseHeaderless(
  head: Buffer,
  probe: Probe,
  stated?: string,
): Match | undefined {
  // Samples may follow a long header of text.
  if (isText(head) && (probe.size < MIN_LONE_BYTES || hasTextMiddle(probe))) return undefined;
  const layout = stated === undefined ? guessLayout(probe) : parseLayout(stated);
  if (!layout) return undefined;
  return {
    kind: layout.shape.kind,
    format: 'Raw samples',
    read: () => ({ ...readLayout(probe, layout), layout: formatLayout(layout) }),
  };
}
