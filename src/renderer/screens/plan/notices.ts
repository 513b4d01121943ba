// What Plan warns of. No notice hides another.
import type { DestinationState, PlanSummary } from '../../../contract/plan.js';
import type { Failure } from '../../../contract/replies.js';
import { bytes, nameOf, sentence, shown } from '../../lib/format.js';
import type { Notice } from '../../stores/shell.js';

export function scanNotices({ omitted, excluded }: PlanSummary): Notice[] {
  const matching = excluded.filter(({ names }) => names.total > 0);
  const idle = excluded.filter(({ names }) => names.total === 0).map(({ glob }) => shown(glob));
  const notices: (Notice | false)[] = [
    omitted.total > 0 && {
      tone: 'warn',
      title: 'Some data will not be in the archive.',
      text: 'Keep the originals of these.',
      lists: [{ label: 'cannot be packed', names: omitted }],
    },
    matching.length > 0 && {
      tone: 'muted',
      title: 'Left out as you asked.',
      text: 'A folder is left out with all that it holds.',
      lists: matching.map(({ glob, names }) => ({ label: `matching ${shown(glob)}`, names })),
    },
    idle.length > 0 && {
      tone: 'warn',
      title: 'Nothing matches this under Leave out:',
      text: idle.join('; '),
    },
  ];
  return notices.filter((notice) => notice !== false);
}

export interface Prospect {
  adding: boolean;
  asSet?: boolean;
  mayOverwrite: boolean;
  /** What the job is expected to write, or why that is not known. */
  estimatedBytes?: number;
  estimateFailure: Failure | null;
}

/** A `bad` one means that the job would be refused. */
export function destinationNotices(
  { problem, exists, freeBytes, insideSources, saved }: DestinationState,
  { adding, asSet, mayOverwrite, estimatedBytes = 0, estimateFailure }: Prospect,
): Notice[] {
  if (problem)
    return [{ tone: 'bad', title: 'Nothing can be written there.', text: shown(problem) }];
  const form = asSet ? 'set' : 'file';
  const replaces = exists && !adding;
  // Saved work is either kept or discarded, so its room is there to use.
  const shortfall = freeBytes === null ? 0 : estimatedBytes - freeBytes - (saved?.bytes ?? 0);
  const notices: (Notice | false)[] = [
    replaces && {
      tone: mayOverwrite ? 'warn' : 'bad',
      title: `A ${form} of this name exists.`,
      text: mayOverwrite ? 'Packing replaces it for good.' : 'Choose another name.',
    },
    saved !== null && {
      tone: saved.isOfSources ? 'muted' : 'warn',
      title: `${saved.isOfSources ? 'An unfinished job of these sources' : 'Another job'} has saved ${bytes(saved.bytes)} here.`,
      text: `${adding ? 'Add' : 'Pack'} ${saved.isOfSources ? 'offers to resume it' : 'asks before it discards that'}.`,
    },
    shortfall > 0 && {
      tone: 'warn',
      title: 'It may not fit.',
      text:
        `Free about ${bytes(shortfall)}, or choose another disk.` +
        (replaces ? ` The old ${form} keeps its room until the new one is complete.` : ''),
    },
    insideSources.length > 0 && {
      tone: 'warn',
      title: `The archive lies inside ${insideSources.map(nameOf).join(' and ')}.`,
      text: 'Deleting that folder would delete the archive too.',
    },
    estimateFailure !== null && {
      tone: 'warn',
      title: 'No estimate could be made.',
      text: sentence(estimateFailure.message),
    },
  ];
  return notices.filter((notice) => notice !== false);
}
