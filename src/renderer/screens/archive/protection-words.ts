import type { ArchiveSummary } from '../../../contract/archive.js';
import { bytes } from '../../lib/format.js';

const WORTH_RAISING = 1.25;
const THE_REST = 'Restore gives back the files that it has not touched.';

/** What can be done about the damage that a verification found. */
export function mendingText({ protection, parityPercent }: ArchiveSummary): string {
  if (!protection) return 'Verify it to learn what is lost, and whether it can be mended.';
  if (protection.mendable) return 'Repair can mend all of the damage.';
  if (protection.repairable) return `Repair can mend only part of the damage. ${THE_REST}`;
  const why =
    parityPercent > 0
      ? 'The damage is more than its repair data can mend.'
      : 'It has no repair data to mend the damage with.';
  return `${why} ${THE_REST}`;
}

/** How much damage a whole archive would survive, if a job has worked that out for this very file. */
export function survivalText({ protection, parityPercent }: ArchiveSummary): string | null {
  if (!protection || parityPercent === 0) return null;
  const { survivesBytes, fullBytes = 0 } = protection;
  if (survivesBytes === 0) return 'Its repair data covers only part of it. Protect covers all.';
  const more =
    fullBytes > WORTH_RAISING * survivesBytes
      ? ` Protect would raise that to ${bytes(fullBytes)}.`
      : '';
  return `It can survive up to ${bytes(survivesBytes)} of damaged or missing bytes in a row.${more}`;
}
