// FIF, from Neuromag, Elekta and MEGIN systems and from MNE. Each file of a split recording is whole in itself.
import { counted } from '../../../base/wording.js';
import { product } from '../../../layout/box.js';
import type { ByteSource } from '../../../layout/byte-source.js';
import type { Region } from '../../../layout/shape.js';
import { readArrays } from '../../arrays/arrays.js';
import type { StoredArray } from '../../arrays/stored-array.js';
import { Unreadable, startsWith, type Reading, type Recogniser } from '../../reading.js';
import { namedView, type View } from '../coded-as.js';
import { inOrder } from '../segments.js';
import { contentsOf, type Part } from './contents.js';
import { readEpochs } from './epochs.js';
import { readRaw } from './raw.js';
import { isMatrix, matrixSizes, numbersOf, type Tag } from './tags.js';

/** The kind, type and length of the tag that identifies a file. */
const SIGNATURE = '\0\0\0\x64\0\0\0\x1f\0\0\0\x14';

function arrayOf(source: ByteSource, tag: Tag, index: number): StoredArray[] {
  const { sample, components = 1 } = numbersOf(tag) ?? {};
  if (!sample) return [];
  const elementBytes = (components * sample.bits) / 8;
  const sizes = isMatrix(tag) ? matrixSizes(source, tag) : [Math.floor(tag.length / elementBytes)];
  if (!sizes || product(sizes) * elementBytes > tag.length) return [];
  return [
    { name: `Array ${index + 1}`, sizes, sample, elementBytes, storage: { offset: tag.offset } },
  ];
}

/** One part that cannot be read does not cost the others their model. */
function readParts(
  source: ByteSource,
  parts: Part[],
): { found: [Region[], View][]; reason?: string } {
  const found: [Region[], View][] = [];
  let reason: string | undefined;
  for (const part of parts) {
    try {
      found.push(part.isRaw ? readRaw(source, part) : readEpochs(source, part));
    } catch (error) {
      if (!(error instanceof Unreadable)) throw error;
      reason ??= error.message;
    }
  }
  return { found, reason };
}

function readFif(source: ByteSource): Reading {
  const { parts, arrays, reason: whyNotAll } = contentsOf(source);
  const { found, reason = whyNotAll } = readParts(source, parts);
  const others = readArrays(
    source,
    arrays.flatMap((tag, at) => arrayOf(source, tag, at)),
  );
  const regions = inOrder([...found.flatMap(([own]) => own), ...(others.regions ?? [])]);
  const [main, ...rest] = found.map(([, view]) => view);
  if (!main) {
    if (regions.length > 0) return { ...others, regions, reason };
    return {
      kind: 'other',
      reason: reason ?? 'It holds no recording, epochs, averages or large array.',
    };
  }
  return {
    summary:
      main.summary + (rest.length > 0 ? `, and ${counted(rest.length, 'more data set')}` : ''),
    regions,
    reason,
    arrays: () => [main, ...rest].map((view, at) => namedView(`Data set ${at + 1}`, view)),
  };
}

export const recogniseFif: Recogniser = (head, probe) =>
  startsWith(head, SIGNATURE)
    ? { kind: 'recording', format: 'FIF', read: () => readFif(probe) }
    : undefined;
