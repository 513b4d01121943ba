import { asBuffer } from '../../base/bytes.js';
import { pathText } from '../../base/path-text.js';
import type { ArchiveInfo } from '../../reports.js';
import type { Root } from '../catalog/format.js';
import type { PartFiles } from './part-files.js';

/** What a root says of the set that its file is the index of, or a part of. */
export function setInfoOf(
  { set, part }: Root,
  partFiles: PartFiles | undefined,
): Pick<ArchiveInfo, 'set' | 'partOf'> {
  return {
    set: set
      ? {
          id: set.id,
          partSize: set.partSize,
          parts: set.parts.map(({ name, commit, bytes, digest, files }) => ({
            ...{ name, commit, bytes, files },
            digest: asBuffer(digest).toString('hex'),
            present: partFiles?.isHere(name) ?? false,
          })),
        }
      : null,
    partOf: part
      ? {
          set: part.set,
          name: part.name,
          pieces: part.pieces.map(({ entry, path, offset, length, fileBytes }) => ({
            ...{ entry: pathText(entry), path: pathText(path) },
            ...{ offset, length, fileBytes },
          })),
        }
      : null,
  };
}
