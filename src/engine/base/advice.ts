// The engine says what is wrong. What to do about it is a code, which each interface words in its own terms.

export type Advice =
  | 'replace-file'
  | 'select-by-glob'
  | 'resume'
  | 'finish-or-discard-pack'
  | 'finish-or-discard-add'
  | 'take-changed-file'
  | 'follow-links'
  | 'follow-links-later';

export type AdviceWords = Record<Advice, string>;

/** A message is its parts, one after another. */
export type Message = (string | { advice: Advice })[];

/** The API's messages use these too. */
export const COMMAND_LINE_ADVICE: AdviceWords = {
  'replace-file': 'Use --force to replace it.',
  'select-by-glob': "A path is taken as it is typed. To select by wildcards, use --include 'GLOB'.",
  resume: '--resume continues it.',
  'finish-or-discard-pack': 'Use --resume to finish that job, or --force to discard it.',
  'finish-or-discard-add': 'Use "add --resume" to finish that job, or "add --force" to discard it.',
  'take-changed-file': '--replace takes it',
  'follow-links': '--follow-links packs what links point to',
  'follow-links-later': 'once the data is back, --follow-links packs it',
};

export function worded(message: Message, words = COMMAND_LINE_ADVICE): string {
  return message.map((part) => (typeof part === 'string' ? part : words[part.advice])).join('');
}
