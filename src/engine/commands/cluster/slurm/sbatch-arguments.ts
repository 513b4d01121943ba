import { split } from 'shlex';
import { ColdframeError, messageOf } from '../../../base/errors.js';

/** These would lose track of the jobs, or submit something else. */
const RESERVED =
  /^(?:-[aJoeiWM]|--(?:array|job-name|output|error|input|wait|wrap|clusters?|test-only)(?==|$)|--$|:$)/;

/** Splits a text as a shell would, but expands nothing. */
export function sbatchArguments(given: string | string[]): string[] {
  let words: string[];
  try {
    words = typeof given === 'string' ? split(given) : given;
  } catch (cause) {
    const message = `The arguments for sbatch cannot be split into words: ${messageOf(cause)}.`;
    throw new ColdframeError('usage', message, { cause });
  }
  const [reserved] = words.flatMap((word) => RESERVED.exec(word) ?? []);
  if (reserved !== undefined) {
    const message = `Leave ${reserved} out of the arguments for sbatch. Coldframe names, submits and logs the jobs itself.`;
    throw new ColdframeError('usage', message);
  }
  if (words[0]?.startsWith('-') === false) {
    const message = `The arguments for sbatch must be options, such as --partition=NAME, and ${words[0]} is none.`;
    throw new ColdframeError('usage', message);
  }
  return words;
}
