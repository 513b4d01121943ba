import type { Page } from '../contract/paging.js';
import { worded, type AdviceWords, type Message } from '../engine/base/advice.js';
import type { Omission } from '../engine/index.js';
import { messageOfReason } from '../engine/omission-reasons.js';
import { pathListOf } from './name-lists.js';

const FINISH_OR_DISCARD = 'Resume that job from Start, or agree in Plan to discard its work.';

const WINDOW_ADVICE: AdviceWords = {
  'replace-file': 'Choose another name.',
  'move-or-replace': 'Move or rename it, and try again.',
  'select-by-glob': 'The table’s search takes wildcards.',
  resume: 'Start offers to resume it.',
  'finish-or-discard-pack': FINISH_OR_DISCARD,
  'finish-or-discard-add': FINISH_OR_DISCARD,
  'take-changed-file': '“Take files that have changed” takes it',
  'follow-links': '“Follow links”, under Advanced, packs what links point to',
  'follow-links-later': 'once the data is back, “Follow links”, under Advanced, packs it',
  'give-passphrase': 'Give its passphrase, or a key file.',
  'give-identity': 'It has no passphrase, so it needs a key file.',
  'choose-key': 'Choose a passphrase in Plan.',
  'unlock-or-discard': FINISH_OR_DISCARD,
  'force-reindex': '“Go on though parts are missing” rebuilds it without them.',
  reindex: 'It can be rebuilt from the parts.',
};

export function inWindowWords(message: Message): string {
  return worded(message, WINDOW_ADVICE);
}

export function reasonInWindowWords(reason: string): string {
  return inWindowWords(messageOfReason(reason));
}

export function omissionsOf(omitted: Omission[]): Page<Omission> {
  return pathListOf(omitted.map((row) => ({ ...row, reason: reasonInWindowWords(row.reason) })));
}
