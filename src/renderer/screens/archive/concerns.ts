import type { ArchiveSummary } from '../../../contract/archive.js';
import { bytes, plural, shown } from '../../lib/format.js';
import type { Notice } from '../../stores/shell.js';

function damageNotice(summary: ArchiveSummary, repair: () => void): Notice | null {
  const { checkup, damage, damagedFiles, parityPercent } = summary;
  if (damage.total + damagedFiles.total === 0) return null;
  const lists = [
    { label: 'cannot be restored', names: damagedFiles },
    { label: 'found damaged', names: damage },
  ];
  return {
    tone: 'bad',
    title: 'This archive is damaged.',
    text: checkup?.outlook ?? 'Verify it to learn what is lost, and whether it can be mended.',
    lists: lists.filter(({ names }) => names.total > 0),
    action: parityPercent > 0 ? { label: 'Repair…', run: repair } : undefined,
  };
}

function missingNotice({ missing }: ArchiveSummary): Notice | null {
  if (missing.total === 0) return null;
  return {
    tone: 'warn',
    title: 'Some data is not in this archive.',
    text: 'Keep the originals of these.',
    lists: [{ label: 'skipped', names: missing }],
  };
}

function excludedNotice({ excluded }: ArchiveSummary): Notice | null {
  if (excluded.total === 0) return null;
  const lists = [{ label: 'left out', names: excluded }];
  return { tone: 'muted', title: `${plural(excluded.total, 'path')} left out on purpose.`, lists };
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

function leftoverNotice({ checkup }: ArchiveSummary): Notice | null {
  if (!checkup?.uncommittedBytes) return null;
  const text = `Its ${bytes(checkup.uncommittedBytes)} after the last commit are ignored.`;
  return { tone: 'muted', title: 'A job on this archive did not finish.', text };
}

function earlierCommitNotice({ commit, commits }: ArchiveSummary): Notice | null {
  if (commit === commits.at(-1)?.number) return null;
  const text = 'It can be read and restored, but only the last commit can be changed.';
  return { tone: 'muted', title: 'This is an earlier commit.', text };
}

/** All that the user must read before the archive's verdict, the worst first. */
export function concernsOf(summary: ArchiveSummary, repair: () => void): Notice[] {
  return [
    damageNotice(summary, repair),
    missingNotice(summary),
    warningNotice(summary),
    excludedNotice(summary),
    leftoverNotice(summary),
    earlierCommitNotice(summary),
  ].filter((notice) => notice !== null);
}
