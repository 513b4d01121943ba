// An outline of a FASTA file has its headers, its lines and its letters other than ACGT, but only
// marks where its bases are. Making one expands no copy.
import type { Archive } from '../archive/archive.js';
import type { Extent } from '../archive/catalog/extent.js';
import { sourceOfExtents } from '../archive/frame-store.js';
import { decodeNode } from '../codecs/decode.js';
import { CopyTable } from '../codecs/grammar/copy-table.js';
import { basesTransform, isStep, linesTransform } from '../codecs/grammar/transforms.js';
import { storeNode } from '../codecs/store/encoder.js';
import type { DataFrame } from '../frames/data-frame.js';
import { sourceOf, type ByteSource } from '../layout/byte-source.js';
import type { Outline } from './genome-index.js';

/** The marks are bases, and are spelled in the case of those that they stand for. */
export const SHARED_MARK = 'A';
export const NEW_MARK = 'C';
const NEW_CODE = 1;

type Marker = (marks: Uint8Array, frame: DataFrame) => void;

/** Undefined for a frame that holds no bases. */
function outlineOf(frame: DataFrame, mark?: Marker): Uint8Array | undefined {
  const [headers, bases] = frame.root.inputs;
  if (!isStep(frame.root, linesTransform) || !headers || !bases || !isStep(bases, basesTransform)) {
    return undefined;
  }
  const marks = new Uint8Array(bases.size);
  mark?.(marks, frame);
  return decodeNode({ ...frame.root, inputs: [headers, { ...bases, inputs: [storeNode(marks)] }] });
}

function outlineSource(extents: Extent[], decode: (frame: number) => Uint8Array): ByteSource {
  let last: { frame: number; bytes: Uint8Array } | undefined;
  return sourceOfExtents(extents, (frame) => {
    if (last?.frame !== frame) last = { frame, bytes: decode(frame) };
    return sourceOf(last.bytes);
  });
}

/** Enough to index the file. Frames of other codecs are decoded in full. */
export function outline(archive: Archive, extents: Extent[]): Outline {
  const { frames } = archive;
  const source = outlineSource(
    extents,
    (frame) => outlineOf(frames.parse(frame)) ?? frames.decode(frame),
  );
  return { source, parts: extents.map(([, , length]) => length) };
}

/** Tells new bases from shared ones. Frames of other codecs hold neither mark. */
export function sharingOutline(archive: Archive, extents: Extent[]): ByteSource {
  const { frames } = archive;
  const markNew: Marker = (marks, { needs: [table = -1] }) => {
    for (const { start, end, isNew } of new CopyTable(frames.decode(table)).segments()) {
      if (isNew) marks.fill(NEW_CODE, start, end);
    }
  };
  return outlineSource(extents, (number) => {
    const frame = frames.parse(number);
    return outlineOf(frame, markNew) ?? new Uint8Array(frame.root.size);
  });
}
