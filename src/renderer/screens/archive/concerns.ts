import type { ArchiveSummary } from '../../../contract/archive.js';
import { bytes, count, plural, shown } from '../../lib/format.js';
import { faultList } from '../../lib/outcome-notices.js';
import { absentNotice } from '../../lib/part-words.js';
import type { Notice } from '../../stores/shell.js';
import { mendingText } from './protection-words.js';
import { lacksOnlyParts } from './verdict.js';

function damageNotice(summary: ArchiveSummary, action: Notice['action']): Notice | null {
  const { checkup, damage, damagedFiles, damaged, doubted, protection } = summary;
  if (!damaged) {
    const title = 'A read of this copy met damage.';
    return doubted ? { tone: 'warn', title, text: mendingText(summary), action } : null;
  }
  if (lacksOnlyParts(summary)) {
    const text = 'Keep the originals until the set has all its parts, and has been verified.';
    const lists = [{ label: 'cannot be restored', names: damagedFiles }, faultList(damage)];
    return { tone: 'bad', title: 'Verify found parts missing.', text, lists };
  }
  const atThisCommit =
    protection && !checkup ? ' Verify this commit to learn which of its files are lost.' : '';
  const elsewhere =
    damage.total + damagedFiles.total === 0 ? 'Files of another commit cannot be restored. ' : '';
  return {
    tone: 'bad',
    title: 'This archive is damaged.',
    text: elsewhere + mendingText(summary) + atThisCommit,
    lists: [{ label: 'cannot be restored', names: damagedFiles }, faultList(damage)],
    action,
  };
}

function recallNotice({ absent, damaged }: ArchiveSummary): Notice | null {
  if (!absent) return null;
  const [are, they] = absent.names.length === 1 ? ['is', 'it holds'] : ['are', 'they hold'];
  return {
    ...absentNotice(absent, ''),
    tone: damaged ? 'warn' : 'muted',
    title: `${plural(absent.names.length, 'part')} ${are} not here (${bytes(absent.bytes)}).`,
    text: `What ${they} is listed, but cannot be read or checked.`,
  };
}

function partNotice({ partOf, setFolder }: ArchiveSummary, openSet: () => void): Notice | null {
  if (!partOf) return null;
  const rows = partOf.pieces.map(({ entry, path, offset, length, fileBytes }) => ({
    path: entry,
    reason: `bytes ${count(offset + 1)} to ${count(offset + length)} of ${path}, which has ${count(fileBytes)}`,
    missing: false,
  }));
  const set = setFolder === null ? `the set with the ID ${partOf.set}` : setFolder;
  const ofPieces = rows.length > 0 ? ' A piece is only some of a larger file.' : '';
  return {
    tone: 'warn',
    title: `This is one part of ${shown(set)}.`,
    text: `Only the set can be changed, or vouch for all your files.${ofPieces}`,
    lists: [{ label: rows.length === 1 ? 'piece' : 'pieces', names: { total: rows.length, rows } }],
    action: { label: 'Open the set…', run: openSet },
  };
}

function oldPartsNotice({ oldParts }: ArchiveSummary, clear: () => void): Notice | null {
  if (oldParts.total === 0) return null;
  return {
    tone: 'warn',
    title: `An interrupted job has left ${plural(oldParts.total, 'old part')} in this set.`,
    text: 'Old parts still hold any file that it erased, and open with any key that it removed.',
    lists: [{ label: 'left behind', names: oldParts }],
    action: { label: 'Clear away', run: clear },
  };
}

function placeNotice({ inside }: ArchiveSummary): Notice | null {
  if (inside.length === 0) return null;
  const title = `The archive lies inside ${inside.map(shown).join(' and ')}.`;
  return { tone: 'warn', title, text: 'Move it before you delete that folder.' };
}

function changedNotice({ changed, changedAt }: ArchiveSummary): Notice | null {
  if (changed.total === 0) return null;
  return {
    tone: 'warn',
    title: 'Some originals differ from what is in this archive.',
    text: 'Keep them, or take them in with Add.',
    lists: [
      { label: 'found different', names: changed },
      { label: 'on disk', names: changedAt },
    ],
  };
}

function missingNotice({ skipped, outdated }: ArchiveSummary): Notice | null {
  if (skipped.total + outdated.total === 0) return null;
  return {
    tone: 'warn',
    title: 'Some data is not in this archive.',
    text: 'Keep the originals of these.',
    lists: [
      { label: 'skipped', names: skipped },
      { label: 'held only in an earlier state', names: outdated },
    ],
  };
}

function excludedNotice({ excluded }: ArchiveSummary): Notice | null {
  if (excluded.total === 0) return null;
  const lists = [{ label: 'excluded', names: excluded }];
  return { tone: 'muted', title: 'Some paths were left out on purpose.', lists };
}

function warningNotice({ packed, warned }: ArchiveSummary): Notice | null {
  if (!packed?.warnings.length && warned.total === 0) return null;
  return {
    tone: 'warn',
    title: 'Packing finished with warnings.',
    text: packed?.warnings.map(shown).join(' '),
    lists: warned.total > 0 ? [{ label: 'affected', names: warned }] : undefined,
  };
}

function leftoverNotice({ uncommittedBytes, damaged }: ArchiveSummary): Notice | null {
  if (uncommittedBytes === 0) return null;
  const title = `${bytes(uncommittedBytes)} follow the last commit${damaged ? ' that can be read' : ''}.`;
  const text = damaged
    ? 'They may be what is left of a later one.'
    : 'They are no part of the archive. A job that did not finish leaves such bytes.';
  return { tone: damaged ? 'warn' : 'muted', title, text };
}

function earlierCommitNotice({ commit, commits }: ArchiveSummary): Notice | null {
  if (commit === commits.at(-1)?.number) return null;
  const text = 'It can be read and restored, but only the last commit can be changed.';
  return { tone: 'muted', title: 'This is an earlier commit.', text };
}

/** All that the user must read before the archive's verdict, the worst first. */
export function concernsOf(
  summary: ArchiveSummary,
  remedy: Notice['action'],
  openSet: () => void,
  clearOldParts: () => void,
): Notice[] {
  return [
    damageNotice(summary, remedy),
    oldPartsNotice(summary, clearOldParts),
    recallNotice(summary),
    partNotice(summary, openSet),
    placeNotice(summary),
    missingNotice(summary),
    changedNotice(summary),
    warningNotice(summary),
    excludedNotice(summary),
    leftoverNotice(summary),
    earlierCommitNotice(summary),
  ].filter((notice) => notice !== null);
}
