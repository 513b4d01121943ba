// What an index that was rebuilt by force says of the parts that it lacks.
import { ColdframeError, orDamage } from '../../base/errors.js';
import type { Omission } from '../../reports.js';
import type { Archive } from '../archive.js';

export const GONE = 'was missing when the index was rebuilt';

/** The part for whose sake an index that was rebuilt by force records something as missing. */
export function partBehind({ path, reason }: Omission): string | undefined {
  if (reason === `this part ${GONE}`) return path;
  return reason.endsWith(GONE) ? /^its part (\S+) /.exec(reason)?.[1] : undefined;
}

/** Of all its commits. */
export function partsRecordedAsMissing(index?: Archive): Set<string> {
  const ofCommit = ({ number }: { number: number }): string[] => {
    const omitted = orDamage(() => index?.at(number).catalog.omitted ?? []);
    return omitted instanceof ColdframeError ? [] : omitted.flatMap((one) => partBehind(one) ?? []);
  };
  return new Set([...(index?.readableCommits() ?? [])].flatMap(ofCommit));
}

/** Whether an index was rebuilt by force, without some of the parts. */
export const recordsMissingParts = (index: Archive): boolean =>
  partsRecordedAsMissing(index).size > 0;
