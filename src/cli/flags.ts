import { InvalidArgumentError, Option } from 'commander';
import { messageOf } from '../engine/base/errors.js';
import { badText, type OptionSpec } from '../engine/base/option.js';

/** An option of the engine, or one that only the command line has. Those without a `flag` are passed over. */
export interface Flag extends Pick<
  OptionSpec<unknown>,
  'flag' | 'help' | 'parse' | 'choices' | 'default'
> {
  required?: boolean;
}

export const QUIET_FLAG = {
  quiet: { flag: '-q, --quiet', help: 'print the summary without the table' },
};

/** `-o -` would make a file of that name, and so would `-o --force` where a shell variable is empty. */
function parseOutputPath(text: string): string {
  if (/^(-|$)/.test(text)) throw badText('a path. Put ./ before one that starts with a dash');
  return text;
}

export function outputFlag(operand: string, help: string, required = true): { output: Flag } {
  return { output: { flag: `-o, --output <${operand}>`, help, parse: parseOutputPath, required } };
}

export function commanderOption({
  flag = '',
  help,
  parse,
  choices,
  required,
  ...rest
}: Flag): Option {
  const option = new Option(flag, help).makeOptionMandatory(required ?? false);
  if (choices) return option.choices(choices).default(rest.default);
  if (!parse) return option;
  return option.argParser((text, before) => {
    try {
      return parse(text, before);
    } catch (error) {
      throw new InvalidArgumentError(messageOf(error));
    }
  });
}
