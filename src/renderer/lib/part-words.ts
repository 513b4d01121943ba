import type { Status } from '../../contract/archive.js';
import type { AbsentParts, PartState } from '../../contract/sets.js';
import type { Notice } from '../stores/shell.js';
import { ask } from './bridge.js';
import { bytes, count, plural } from './format.js';

/** Each with the status of a row whose mark it shares. */
export const PART_WORDS: Record<PartState, { label: string; mark: Status }> = {
  damaged: { label: 'Damaged', mark: 'damaged' },
  unreadable: { label: 'Unreadable', mark: 'damaged' },
  foreign: { label: 'Foreign', mark: 'damaged' },
  outdated: { label: 'Outdated', mark: 'damaged' },
  stray: { label: 'Not in the index', mark: 'damaged' },
  missing: { label: 'Missing', mark: 'damaged' },
  absent: { label: 'Not here', mark: 'absent' },
  unchecked: { label: 'Not checked', mark: 'unchecked' },
  whole: { label: 'Whole', mark: 'identical' },
};

/** One to a line, as tools that recall files take them. */
export function copyNames(names: string[]): void {
  void ask('copy', { text: names.map((name) => `${name}\n`).join('') });
}

/** `then` says what follows for the user. */
export function absentNotice({ names, bytes: size, files }: AbsentParts, then: string): Notice {
  const [are, them] = names.length === 1 ? ['is', 'it'] : ['are', 'them'];
  const who = files === 1 ? '1 file needs' : `${files ? count(files) : 'Some'} files need`;
  return {
    tone: 'warn',
    title: `${who} ${plural(names.length, 'part')} that ${are} not here.`,
    text: `Bring ${them} back into the set’s folder (${bytes(size)}). ${then}`,
    lists: [{ label: 'to recall', names: { total: names.length, rows: names } }],
    action: { label: 'Copy names', run: () => copyNames(names) },
  };
}
