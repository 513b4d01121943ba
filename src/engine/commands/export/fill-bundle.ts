import type { Archive } from '../../archive/archive.js';
import { isFile, type Entry, type FileEntry } from '../../archive/catalog/entry.js';
import { groupsOf, sum } from '../../base/collections.js';
import { damage } from '../../base/errors.js';
import { comparePaths, parentOf, type PathText } from '../../base/path-text.js';
import type { Bundle } from '../../export/bundle.js';
import type { Job } from '../../pipeline/job.js';
import { weightOf } from '../../pipeline/restore/batches.js';
import { inFrameOrder, totalBytes } from '../../pipeline/restore/recovery.js';
import { streamInOrder, type FileOutput } from '../../pipeline/restore/streams.js';
import { withOwnHardLinks } from './selection.js';

/**
 * Folder by folder, depth first: tar sets a folder's time and permissions as it leaves it. Within
 * one, files go in the order of their frames, so that a series is decoded once whatever its names.
 */
function inMemberOrder(entries: Entry[]): Entry[] {
  const folderOf = ({ type, path }: Entry): PathText => (type === 'folder' ? path : parentOf(path));
  return groupsOf(entries, folderOf)
    .map((members) => ({ members, key: folderOf(members[0] as Entry).replaceAll('/', '\0') }))
    .sort((a, b) => comparePaths(a.key, b.key))
    .flatMap(({ members }) => [
      ...members.filter((entry) => !isFile(entry)),
      ...inFrameOrder(members.filter(isFile)),
    ]);
}

function needsDecoding(entry: Entry): entry is FileEntry {
  return isFile(entry) && entry.content.size > 0 && entry.hardLink === undefined;
}

/** Decodes the entries into a tar or zip file. The first damaged file ends it. */
export async function fillBundle(
  bundle: Bundle,
  archive: Archive,
  entries: Entry[],
  job: Job,
): Promise<void> {
  const ordered = inMemberOrder(entries);
  const members = bundle.hasHardLinks
    ? withOwnHardLinks(ordered)
    : ordered.map((entry) =>
        entry.hardLink === undefined ? entry : { ...entry, hardLink: undefined },
      );
  const files = members.filter(needsDecoding);
  let next = 0;
  let hasMatched = false;
  const endMatched = async (): Promise<void> => {
    if (!hasMatched) return;
    hasMatched = false;
    await bundle.end();
  };
  const addUpTo = async (file?: FileEntry): Promise<void> => {
    await endMatched();
    for (let member = members[next++]; member && member !== file; member = members[next++]) {
      await bundle.add(member);
      await job.advance();
    }
  };
  const outputFor = (file: FileEntry): FileOutput => {
    let left: number | undefined;
    return {
      async write(parts) {
        if (left === undefined) await addUpTo(file).then(() => bundle.begin(file));
        left = (left ?? file.content.size) - sum(parts, ({ length }) => length);
        if (left < 0) throw damage('it is longer than the catalog says');
        for (const part of parts) await bundle.write(part);
      },
      end({ damage: fault }) {
        hasMatched = !fault && left === 0;
        if (hasMatched) return;
        const why = fault?.message ?? 'it is shorter than the catalog says';
        throw damage(`${file.path} is damaged in ${archive.path}: ${why}.`, fault);
      },
    };
  };

  job.begin('restoring', totalBytes(files), files.length);
  job.pool.expect(sum(files, weightOf));
  try {
    await streamInOrder(
      archive,
      files.map((file) => [file]),
      job,
      outputFor,
    );
    await addUpTo();
    await bundle.finish();
  } catch (error) {
    await Promise.allSettled([endMatched().then(() => bundle.abort())]);
    throw error;
  }
}
