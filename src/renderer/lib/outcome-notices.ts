import type {
  Addition,
  ArchiveSummary,
  FolderComparison,
  Removal,
  Restoration,
} from '../../contract/archive.js';
import type { Failure } from '../../contract/replies.js';
import type { Notice } from '../stores/shell.js';
import { ask } from './bridge.js';
import { amounts, bytes, count, plural, sentence, shown } from './format.js';

/** A failure to read a file, with what to do about it. */
export function explained({ kind, message }: Failure): string {
  const advice = kind === 'damage' ? ' Keep the original, and verify the archive.' : '';
  return sentence(message) + advice;
}

export function revealAction(path: string): Notice['action'] {
  return { label: 'Show in folder', run: () => void ask('reveal', { path }) };
}

export function comparisonNotice(comparison: FolderComparison, summary: ArchiveSummary): Notice {
  const lists = [
    { label: 'changed', names: comparison.changed },
    { label: 'missing from the folder', names: comparison.missing },
    { label: 'new in the folder', names: comparison.added },
    { label: 'unreadable', names: comparison.unreadable },
  ].filter(({ names }) => names.total > 0);
  const { identical, contentMatched } = comparison;
  const byContent = contentMatched > 0 ? `, and ${plural(contentMatched, 'gzip')} by content` : '';
  const text = `${plural(identical, 'file')} matched the stored SHA-256${byContent}.`;
  if (lists.length > 0)
    return { tone: 'warn', title: 'The folder differs from the archive.', text, lists };
  if (summary.damage.total + summary.damagedFiles.total > 0) {
    return {
      tone: 'warn',
      title: 'The folder is what was packed. Keep it: the archive is damaged.',
    };
  }
  return { tone: 'good', title: 'The folder matches the archive.', text };
}

export function restorationNotice(restoration: Restoration): Notice {
  const { target, files, alreadyThere, failed, damage, warnings } = restoration;
  const title = `${plural(files, 'file')} restored and matched.`;
  const text = [
    `${bytes(restoration.bytes)}, in ${shown(target)}.`,
    alreadyThere > 0 ? `Already there and identical: ${count(alreadyThere)}.` : '',
    ...warnings.map(shown),
  ].join(' ');
  const action = revealAction(target);
  const lists = [
    { label: 'not restored', names: failed },
    { label: 'found damaged', names: damage },
  ].filter(({ names }) => names.total > 0);
  if (lists.length === 0) {
    return { tone: warnings.length > 0 ? 'warn' : 'good', title, text, action };
  }
  return {
    tone: 'bad',
    title:
      failed.total > 0
        ? `${plural(failed.total, 'file')} could not be restored.`
        : 'The archive is damaged, and files may be missing.',
    text: `${title} ${text}`,
    lists,
    action,
  };
}

export function erasedNames({ files, folders, omitted }: Removal): string {
  return amounts({ file: files.total, folder: folders.total, 'left-out name': omitted.total });
}

export function changeNotice(title: string, warnings: string[]): Notice {
  return { tone: warnings.length > 0 ? 'warn' : 'good', title, text: shown(warnings.join(' ')) };
}

export function additionNotice({ added, unchanged, notTaken }: Addition): Notice {
  return {
    tone: notTaken.total > 0 ? 'warn' : 'good',
    title: `${plural(added, 'file')} added.`,
    lists: notTaken.total > 0 ? [{ label: 'not taken', names: notTaken }] : undefined,
    text: unchanged > 0 ? `Already in the archive and unchanged: ${count(unchanged)}.` : undefined,
  };
}
