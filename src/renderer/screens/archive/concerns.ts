import type { ArchiveSummary } from '../../../contract/archive.js';
import { bytes, shown } from '../../lib/format.js';
import { faultList } from '../../lib/outcome-notices.js';
import type { Notice } from '../../stores/shell.js';
import { mendingText } from './protection-words.js';

function damageNotice(summary: ArchiveSummary, action: Notice['action']): Notice | null {
  const { checkup, damage, damagedFiles, damaged, doubted, protection } = summary;
  if (!damaged) {
    const title = 'A read of this copy met damage.';
    return doubted ? { tone: 'warn', title, text: mendingText(summary), action } : null;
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

function placeNotice({ inside }: ArchiveSummary): Notice | null {
  if (inside.length === 0) return null;
  const title = `The archive lies inside ${inside.map(shown).join(' and ')}.`;
  return { tone: 'warn', title, text: 'Move it before you delete that folder.' };
}

function changedNotice({ changed }: ArchiveSummary): Notice | null {
  if (changed.total === 0) return null;
  return {
    tone: 'warn',
    title: 'Some originals differ from what is in this archive.',
    text: 'Keep them, or take them in with Add.',
    lists: [{ label: 'found different', names: changed }],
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
export function concernsOf(summary: ArchiveSummary, remedy: Notice['action']): Notice[] {
  return [
    damageNotice(summary, remedy),
    placeNotice(summary),
    missingNotice(summary),
    changedNotice(summary),
    warningNotice(summary),
    excludedNotice(summary),
    leftoverNotice(summary),
    earlierCommitNotice(summary),
  ].filter((notice) => notice !== null);
}
