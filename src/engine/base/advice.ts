// The engine says what is wrong. What to do about it is a code, which each interface words in its own terms.

type Advice =
  | 'replace-file'
  | 'move-or-replace'
  | 'select-by-glob'
  | 'resume'
  | 'finish-or-discard-pack'
  | 'finish-or-discard-add'
  | 'take-changed-file'
  | 'follow-links'
  | 'follow-links-later'
  | 'give-passphrase'
  | 'give-identity'
  | 'choose-key'
  | 'unlock-or-discard'
  | 'force-reindex'
  | 'reindex';

export type AdviceWords = Record<Advice, string>;

/** A message is its parts, one after another. */
export type Message = (string | { advice: Advice })[];

/** The API's messages use these too. */
export const COMMAND_LINE_ADVICE: AdviceWords = {
  'replace-file': 'Use --force to replace it.',
  'move-or-replace': 'Move it away, or use --force to replace it.',
  'select-by-glob':
    "A path is taken as it is typed. In list, extract, export, verify and remove, --include 'GLOB' selects by wildcards.",
  resume: '--resume continues it.',
  'finish-or-discard-pack': 'Use --resume to finish that job, or --force to discard it.',
  'finish-or-discard-add': 'Use "add --resume" to finish that job, or "add --force" to discard it.',
  'take-changed-file': '--replace takes it',
  'follow-links': '--follow-links packs what links point to',
  'follow-links-later': 'once the data is back, --follow-links packs it',
  'give-passphrase': 'Give its passphrase with --passphrase-file, or a key file with --identity.',
  'give-identity': 'It has no passphrase: give the key file of a recipient with --identity.',
  'choose-key': 'Give --passphrase-file or --recipient, or run this at a terminal.',
  'unlock-or-discard':
    'Use --resume with --passphrase-file or --identity to finish that job, or --force to discard it.',
  'force-reindex': '"coldframe reindex --force" goes on without them, and records what is lacking.',
  reindex: '"coldframe reindex" rebuilds it from the parts.',
};

export function worded(message: Message, words = COMMAND_LINE_ADVICE): string {
  return message.map((part) => (typeof part === 'string' ? part : words[part.advice])).join('');
}
