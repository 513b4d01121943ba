import type { ArchiveSummary } from '../../../contract/archive.js';
import { plural } from '../../lib/format.js';
import type { Tone } from '../../lib/words.js';

/** Claims no more than a job has seen of this very file. */
export function verdictOf(summary: ArchiveSummary): { tone: Tone; text: string } {
  const { files, checks, checkup, damaged, skipped, outdated, changed } = summary;
  if (checks.damaged > 0) {
    const until = summary.protection?.mendable ? ' until it is repaired' : '';
    return { tone: 'bad', text: `${plural(checks.damaged, 'file')} cannot be restored${until}.` };
  }
  if (damaged) return { tone: 'bad', text: 'Do not rely on this copy.' };
  if (files === 0) return { tone: 'muted', text: 'This archive holds no files.' };
  if (!checkup) return { tone: 'muted', text: 'This copy has not been checked here yet.' };
  if (checks.unchecked > 0) {
    return {
      tone: 'muted',
      text: `${plural(checks.unchecked, 'file')} not checked here yet.`,
    };
  }
  const isLacking = skipped.total + outdated.total + changed.total > 0;
  const every = isLacking ? 'Every file in it' : 'Every file';
  const byContent = checks['content-matched'];
  const exception = byContent > 0 ? `, ${plural(byContent, 'gzip')} by content only` : '';
  return {
    tone: isLacking ? 'warn' : 'good',
    text: `${every} was restored and matched${exception}.`,
  };
}
