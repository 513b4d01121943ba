// MAT-files of level 5, which MATLAB 5 to 7 write. Each variable is a member, and most are compressed.
import { constants, inflateSync } from 'node:zlib';
import { sourceOf, type ByteSource, type Probe } from '../../layout/byte-source.js';
import { readArrays } from '../arrays/arrays.js';
import type { StoredArray } from '../arrays/stored-array.js';
import { eeglabFacts } from '../eeglab/eeglab.js';
import {
  readBuffer,
  startsWith,
  unlessUnreadable,
  zlibStream,
  type Match,
  type Member,
  type Recogniser,
} from '../reading.js';
import { fileBeside, splitName } from '../sidecar.js';
import { recogniseLevel4 } from './level4.js';
import { COMPRESSED, HEADER_BYTES, MATRIX, MatrixReader, TAG_BYTES } from './matrices.js';

const VERSION_AT = 124;
/** Enough of a stream for the trees of its first block, and for a variable's name. */
const OPENING_BYTES = 1024;
const EEGLAB_SAMPLES = ['data', 'EEG.data'];

/** The start of what a compressed element holds. */
function openingOf(file: ByteSource, offset: number, length: number): ByteSource {
  const stream = zlibStream(offset, length);
  const inflate = (): Uint8Array =>
    inflateSync(readBuffer(file, offset, Math.min(length, OPENING_BYTES)), {
      finishFlush: constants.Z_SYNC_FLUSH,
    });
  return (
    file.contentAt?.(stream.offset, stream.length) ??
    sourceOf(unlessUnreadable(inflate) ?? new Uint8Array())
  );
}

function* variablesOf(file: Probe, bigEndian: boolean, format: string): Generator<Member> {
  const explained = (array: StoredArray): StoredArray =>
    format === 'EEGLAB' && EEGLAB_SAMPLES.includes(array.name)
      ? { ...array, role: 'time-first', facts: () => eeglabFacts(file) }
      : array;
  const match = (content: Probe): Match => ({
    kind: 'other',
    format,
    read: () => readArrays(content, new MatrixReader(content, bigEndian).arrays().map(explained)),
  });
  const reader = new MatrixReader(file, bigEndian, TAG_BYTES);
  for (let start = HEADER_BYTES; start + TAG_BYTES <= file.size;) {
    const { type, offset, length: stated, next } = reader.elementAt(start);
    const length = Math.min(stated, file.size - offset);
    if (type === COMPRESSED) {
      const opening = new MatrixReader(openingOf(file, offset, length), bigEndian);
      const { name = '', bytes } = unlessUnreadable(() => opening.outline(0)) ?? {};
      yield { name, ...zlibStream(offset, length), contentBytes: bytes, match };
    } else if (type === MATRIX) {
      yield { name: reader.outline(start).name, offset: start, length: TAG_BYTES + length, match };
    } else return;
    start = next;
  }
}

export const recogniseMatlab: Recogniser = (head, probe) => {
  const bigEndian = startsWith(head, '\x01\x00MI', VERSION_AT);
  if (!bigEndian && !startsWith(head, '\x00\x01IM', VERSION_AT))
    return recogniseLevel4(head, probe);
  const { stem, extension } = splitName(probe.name);
  // Such a dataset is the header of the samples beside it.
  if (extension === 'set' && fileBeside(probe, `${stem}.fdt`)) return undefined;
  const format = extension === 'set' ? 'EEGLAB' : 'MATLAB';
  return {
    kind: 'other',
    format,
    read: () => ({ members: () => variablesOf(probe, bigEndian, format) }),
  };
};
