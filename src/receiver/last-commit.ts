// "Which commit is the last" in docs/format/damage.md.
import { RECORD_BYTES, catalogValue, readCommit, type Commit } from './commits.js';
import { Kind, type FrameFile, type Place } from './frames.js';
import { readSlots, readVersion, type Slot } from './header.js';
import { findLandmarks, type Landmark } from './landmarks.js';
import { asCount, asMap, must } from './refusal.js';

export interface Ending {
  commit?: Commit;
  /** The journals of a commit after it, whose root is lost. */
  journals?: Place[];
  strayBytes?: number;
  /** The header names a later commit. */
  isLost?: boolean;
}

/** The slot's commit, if its first root is whole and has not moved. */
function namedCommit(file: FrameFile, { catalogs: [offset = 0] }: Slot): Commit | undefined {
  const place = { offset, length: file.markAt(offset)?.length ?? 0 };
  return file.tolerate(() => readCommit(file, [place]));
}

function endsWithJob(file: FrameFile, { length }: Slot): boolean {
  const mark = file.marks().findLast(({ kind }) => kind === Kind.job);
  if (!mark || mark.position + mark.length !== file.size) return false;
  const { read, wasWrittenAt } = file.open(mark);
  return (
    wasWrittenAt(mark.position) && asCount(asMap(catalogValue(read().content)).start) <= length
  );
}

/** Whether the file reaches the end of a root's record, which may have moved further than the root. */
function isFinished(file: FrameFile, { to, shift }: Landmark): boolean {
  const record = { offset: to - RECORD_BYTES, length: RECORD_BYTES };
  return to + shift <= file.size || file.find(record, Kind.record) !== undefined;
}

/** The last of `first` and the roots that list it as an earlier one. */
function newestFrom(first: Landmark, roots: Landmark[]): Landmark {
  const later = roots.filter((root) => root.roots.has(first.offset));
  return later.reduce((newest, root) => (root.to > newest.to ? root : newest), first);
}

/** Pass the slot only if both are whole, since a damaged one may have named a later commit. */
function findEnding(file: FrameFile, slot?: Slot): Ending {
  const commit = slot && namedCommit(file, slot);
  if (commit && file.size === slot.length) return { commit };

  const landmarks = findLandmarks(file);
  const roots = landmarks.filter(({ kind }) => kind === Kind.root);
  const named = roots.find(({ offset }) => slot?.catalogs.includes(offset));
  if (slot && named) {
    const finished = roots.filter((root) => isFinished(file, root));
    const root = endsWithJob(file, slot) ? named : newestFrom(named, finished);
    const strayBytes = root === named ? file.size - slot.length - named.shift : 0;
    return { commit: readCommit(file, [root]), strayBytes };
  }
  const root = roots[0] && newestFrom(roots[0], roots);
  const journals = landmarks
    .filter(({ kind, offset }) => kind === Kind.journal && offset >= (root?.to ?? 0))
    .sort((a, b) => a.offset - b.offset);
  must(root ?? journals[0], 'no catalog was found');
  return { commit: root && readCommit(file, [root]), journals };
}

/** The newest that can be read. Whatever is wrong on the way is reported as damage. */
export function findLastCommit(file: FrameFile): Ending {
  const { onDamage } = file;
  const version = readVersion(file);
  if (version === undefined) onDamage('the header is damaged, or this is not a Coldframe archive');
  const [slot, older] = readSlots(file);
  if (!older) onDamage('a slot of the header is damaged, or the archive was never finished');
  if (slot && file.size < slot.length) onDamage('the archive is cut short');

  const ending = findEnding(file, older && slot);
  const { number = 0, version: stated = version } = ending.commit ?? {};
  must((version ?? stated) === stated, `the catalog is not of format version ${version}`);
  if (slot && number > slot.number)
    onDamage(`the header does not name commit ${number}, which is the last`);
  if (ending.journals?.length)
    onDamage(`commit ${number + 1} is read from its journals, so files may be absent`);
  else if (slot && number < slot.number)
    onDamage(`commit ${slot.number} is lost; this is commit ${number}`);
  return { ...ending, isLost: slot && number < slot.number };
}
