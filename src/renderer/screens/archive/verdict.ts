import type { ArchiveSummary } from '../../../contract/archive.js';
import { plural } from '../../lib/format.js';
import type { Tone } from '../../lib/words.js';

/** Whether all that a verification found wrong with a set is that parts are missing. */
export function lacksOnlyParts({ set, damage }: ArchiveSummary): boolean {
  const missing = set?.parts.filter(({ status }) => status === 'missing').length ?? 0;
  return missing > 0 && missing === damage.total;
}

/** Whether a set is damaged, though none of its parts is known to be. */
export function hasFaultyIndex({ set, damage }: ArchiveSummary): boolean {
  const isFaultless = (status: string): boolean =>
    ['whole', 'unchecked', 'absent'].includes(status);
  return damage.total > 0 && !!set?.parts.every(({ status }) => isFaultless(status));
}

function untilOf(summary: ArchiveSummary): string {
  if (lacksOnlyParts(summary)) return ' until the missing parts are back';
  return summary.protection?.mendable ? ' until it is repaired' : '';
}

/** Claims no more than a job has seen of this very file. */
export function verdictOf(summary: ArchiveSummary): { tone: Tone; text: string } {
  const { files, checks, checkup, damaged, skipped, outdated, changed, set, absent, partOf } =
    summary;
  if (checks.damaged > 0) {
    const text = `${plural(checks.damaged, 'file')} cannot be restored${untilOf(summary)}.`;
    return { tone: 'bad', text };
  }
  if (damaged) return { tone: 'bad', text: 'Do not rely on this copy.' };
  if (files === 0) return { tone: 'muted', text: 'This archive holds no files.' };
  if (absent) {
    const lie = absent.files === 1 ? 'lies in a part that is' : 'lie in parts that are';
    return { tone: 'muted', text: `${plural(absent.files, 'file')} ${lie} not here.` };
  }
  if (!checkup || summary.doubted)
    return { tone: 'muted', text: 'This copy has not been checked here yet.' };
  if (checks.unchecked > 0) {
    return {
      tone: 'muted',
      text: `${plural(checks.unchecked, 'file')} not checked here yet.`,
    };
  }
  // A part may hold only empty files, folders or names.
  if (set?.parts.some(({ status }) => status !== 'whole'))
    return { tone: 'muted', text: 'Not every part has been checked here yet.' };
  const isLacking = skipped.total + outdated.total + changed.total > 0 || partOf !== null;
  const every = isLacking ? `Every file in ${partOf ? 'this part' : 'it'}` : 'Every file';
  const byContent = checks['content-matched'];
  const exception = byContent > 0 ? `, ${plural(byContent, 'gzip')} by content only` : '';
  return {
    tone: isLacking ? 'warn' : 'good',
    text: `${every} was restored and matched${exception}.`,
  };
}
