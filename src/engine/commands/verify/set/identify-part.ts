// Whether the file that has a part's name is that part.
import { Archive } from '../../../archive/archive.js';
import { ArchiveFile } from '../../../archive/archive-file.js';
import { recordedDigest } from '../../../archive/commit.js';
import { findLastCommit, type LastCommit } from '../../../archive/last-commit.js';
import { isListedPart } from '../../../archive/set/part-files.js';
import type { PartRow } from '../../../archive/set/records.js';
import { asBuffer } from '../../../base/bytes.js';
import { ColdframeError } from '../../../base/errors.js';
import type { PartStatus } from '../../../reports.js';

export interface Misfit {
  status: PartStatus;
  /** It follows the part's name. */
  what: string;
}

function lastCommitOf(file: ArchiveFile, name: string): LastCommit | ColdframeError {
  try {
    return findLastCommit(file, name);
  } catch (error) {
    if (error instanceof ColdframeError) return error;
    throw error;
  }
}

function misfitOf(index: Archive, file: ArchiveFile, { commit }: LastCommit): Misfit {
  const { set, keys } = index.last.commit.root;
  const digest = recordedDigest(file, commit);
  const other = digest && set?.parts.find((row) => asBuffer(digest).equals(row.digest));
  if (other) return { status: 'foreign', what: `is foreign: it is a copy of ${other.name}` };
  // Without a key, only the wrapped keys tell which set it is of.
  const [ours, its] = [keys?.[0], commit.root.keys?.[0]];
  const isOfSet = commit.root.part
    ? commit.root.part.set === set?.id
    : ours && its && asBuffer(ours).equals(its);
  return isOfSet
    ? { status: 'outdated', what: 'is outdated: the index lists another version of it' }
    : { status: 'foreign', what: 'is foreign: it is not the archive that the index lists' };
}

/** The part as an archive of its own, or why it is not to be had. `file` has the index's key. */
export function identifyPart(index: Archive, row: PartRow, file: ArchiveFile): Archive | Misfit {
  const { path } = file.store.forWorker();
  const last = lastCommitOf(file, row.name);
  if (!(last instanceof ColdframeError))
    return isListedPart(file, last, row)
      ? new Archive(path, file, last)
      : misfitOf(index, file, last);
  const keyless = new ArchiveFile(file.store);
  const shown = file.key ? lastCommitOf(keyless, row.name) : last;
  if (!(shown instanceof ColdframeError) && !isListedPart(keyless, shown, row))
    return misfitOf(index, keyless, shown);
  const isStranger = last.kind !== 'damage' && ![0, row.bytes].includes(file.size);
  return isStranger
    ? { status: 'foreign', what: `is foreign: ${last.message.replace(/\.$/, '')}` }
    : { status: 'damaged', what: 'is damaged, and its catalog cannot be read' };
}
