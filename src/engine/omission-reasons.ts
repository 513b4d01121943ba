// The reasons for leaving a path out that come with advice. An archive stores their text.
import { worded, type Message } from './base/advice.js';

const MESSAGES = {
  differs: ['it differs from the one in the archive; ', { advice: 'take-changed-file' }],
  linksOutside: [
    'it links to data outside the archive (the link is kept; ',
    { advice: 'follow-links' },
    ')',
  ],
  linksToNothing: [
    'it links to data that is not there (the link is kept; ',
    { advice: 'follow-links-later' },
    ')',
  ],
} satisfies Record<string, Message>;

const BY_TEXT = new Map<string, Message>(Object.values(MESSAGES).map((one) => [worded(one), one]));

export function omissionReason(name: keyof typeof MESSAGES): string {
  return worded(MESSAGES[name]);
}

/** A stored reason as a message, so that its advice can be worded again. */
export function messageOfReason(reason: string): Message {
  return BY_TEXT.get(reason) ?? [reason];
}
