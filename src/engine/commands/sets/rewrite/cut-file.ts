// Cuts a file, or a piece of one, that no longer fits a part by itself.
import { createHash, type Hash } from 'node:crypto';
import type { Archive } from '../../../archive/archive.js';
import type { Content, FileEntry } from '../../../archive/catalog/entry.js';
import type { Extent } from '../../../archive/catalog/extent.js';
import { rebuildsOf } from '../../../archive/catalog/wrapping.js';
import { damage } from '../../../base/errors.js';
import { pathBytes } from '../../../base/path-text.js';
import type { Range } from '../../../base/ranges.js';
import { inPlaceOf, rangeOf } from '../../../layout/byte-source.js';
import type { Job } from '../../../pipeline/job.js';
import { pieceNameOf } from '../../../pipeline/sets/large-file.js';
import type { Origin } from '../../remove/transplant.js';
import type { Item } from './cargo.js';

const READ_BYTES = 4 * 1024 * 1024;
/** Keeps samples of any width whole. */
const CUT_UNIT_BYTES = 16;

/**
 * The pieces of a file that is rebuilt, such as a gzip file, are ranges of what is restored. That
 * stands for a frame of this number until it is coded.
 */
export const RESTORED_FRAME = -1;

function extentsWithin(extents: Extent[], [from, to]: Range): Extent[] {
  let end = 0;
  return extents.flatMap(([frame, offset, length]): Extent[] => {
    const start = (end += length) - length;
    const [first, last] = [Math.max(start, from), Math.min(end, to)];
    return first < last ? [[frame, offset + first - start, last - first]] : [];
  });
}

/** Between two frames if that is near the middle, so that neither is coded again. */
function middleOf({ extents, size }: Content): number {
  let end = 0;
  const distance = (at: number): number => Math.abs(at - size / 2);
  const [nearest = 0] = extents
    .map(([, , length]) => (end += length))
    .sort((a, b) => distance(a) - distance(b));
  if (distance(nearest) <= size / 8) return nearest;
  return CUT_UNIT_BYTES * Math.floor(size / 2 / CUT_UNIT_BYTES) || 1;
}

function unwrapped(content: Content): Content {
  const plain = { ...content, wrapping: undefined, expansion: undefined };
  if (rebuildsOf(content).length === 0) return plain;
  // A gzip file takes about its own size once it is no longer opened.
  const costs = { modelBytes: 0, payloadBytes: content.size, otherBytes: 0 };
  return {
    ...plain,
    ...costs,
    mode: 'zstd',
    coding: undefined,
    extents: [[RESTORED_FRAME, 0, content.size]],
  };
}

/** What the frames of these items are read from. At most one of them is a new piece. */
export function originOf(part: Archive, items: Item[]): Origin {
  const { cutFrom, entry: piece } = items.find((item) => item.cutFrom) ?? {};
  if (!cutFrom || !piece?.content) return part;
  const restored = part.restored(cutFrom.entry.content);
  const ofPiece = rangeOf(restored, cutFrom.start, piece.content.size);
  return {
    frames: part.frames,
    source(extents) {
      const [frame, offset = 0, length = 0] = extents[0] ?? [];
      return frame === RESTORED_FRAME ? rangeOf(restored, offset, length) : part.source(extents);
    },
    probe: (path) =>
      path === piece.path ? inPlaceOf(part.probe(cutFrom.entry.path), ofPiece) : part.probe(path),
  };
}

export async function cutInTwo(
  part: Archive,
  item: Item & { entry: FileEntry },
  job: Job,
): Promise<[Item, Item]> {
  const { path, entry, piece, cutFrom = { entry, start: 0 } } = item;
  const content = unwrapped(entry.content);
  const { size } = content;
  const source = rangeOf(part.restored(cutFrom.entry.content), cutFrom.start, size);
  const whole = createHash('sha256');
  const hashOf = async ([from, to]: Range): Promise<Hash> => {
    const hash = createHash('sha256');
    for (let at = from; at < to; at += READ_BYTES) {
      const bytes = source.read(at, Math.min(READ_BYTES, to - at));
      for (const one of [hash, whole]) one.update(bytes);
      await job.advance();
    }
    return hash;
  };
  const half = async (ordinal: number, [from, to]: Range): Promise<Item> => {
    const sha256 = (await hashOf([from, to])).digest();
    let name = piece ? `${entry.path}-${ordinal}` : pieceNameOf(path, ordinal);
    while (part.catalog.find(name)) name += '_';
    const share = (bytes: number): number =>
      Math.round((bytes * to) / size) - Math.round((bytes * from) / size);
    const fileSha256 = piece ? piece.fileSha256 : Buffer.from(content.sha256, 'hex');
    return {
      path,
      cutFrom: { ...cutFrom, start: cutFrom.start + from },
      entry: {
        ...entry,
        path: name,
        content: {
          ...content,
          ...{ size: to - from, sha256: sha256.toString('hex') },
          ...{ modelBytes: share(content.modelBytes), payloadBytes: share(content.payloadBytes) },
          otherBytes: share(content.otherBytes),
          extents: extentsWithin(content.extents, [from, to]),
          // The time of coding it is counted once.
          coding: content.coding && {
            ...content.coding,
            encodeMs: content.coding.encodeMs && (from > 0 ? 0 : content.coding.encodeMs),
          },
        },
      },
      piece: {
        ...{ entry: pathBytes(name), path: pathBytes(path), sha256 },
        ...{ offset: (piece?.offset ?? 0) + from, length: to - from },
        fileBytes: piece?.fileBytes ?? size,
        ...(to === size && fileSha256 && { fileSha256 }),
      },
    };
  };
  const middle = middleOf(content);
  const halves: [Item, Item] = [await half(1, [0, middle]), await half(2, [middle, size])];
  if (whole.digest('hex') !== content.sha256) throw damage(`${path} does not match its SHA-256`);
  return halves;
}
