import { needsNewerReader } from '../base/errors.js';
import { choiceOption, type OptionSpec, type OptionsOf } from '../base/option.js';
import type { ByteSource } from '../layout/byte-source.js';
import { deflateWrapper, gzipWrapper } from './gzip/wrapper.js';
import { KEEPINGS, type Keeping, type Wrapper } from './wrapper.js';

const LISTED = [gzipWrapper] as const;

export const WRAPPERS: readonly Wrapper[] = LISTED;
export type WrapperName = (typeof LISTED)[number]['name'];

/** Those of files, and those that only lie inside other files. */
const OF_STREAMS = [...LISTED, deflateWrapper] as const;
export type StreamName = (typeof OF_STREAMS)[number]['name'];

/** Each wrapper of files has an option of its name, which says how its files are kept. */
const KEEPING_OPTIONS = Object.fromEntries(
  WRAPPERS.map(({ name }) => [
    name,
    choiceOption(KEEPINGS, {
      default: 'exact',
      flag: `--${name} <how>`,
      help: `how ${name} files are kept`,
      recorded: 'decisive',
    }),
  ]),
) as Record<WrapperName, OptionSpec<'exact' | 'content' | 'store'>>;

export const WRAPPER_OPTIONS = {
  ...KEEPING_OPTIONS,
  /** With `off`, nothing is decompressed that would have to be rebuilt. */
  unwrap: choiceOption(['on', 'off'], {
    default: 'on',
    flag: '--unwrap <on|off>',
    help: 'look inside compressed data; off is faster and saves less',
    recorded: 'decisive',
  }),
};

export function keepingOf({ name }: Wrapper, options: OptionsOf<typeof WRAPPER_OPTIONS>): Keeping {
  const asked = options[name as WrapperName] ?? 'exact';
  return asked === 'exact' && options.unwrap === 'off' ? 'store' : asked;
}

/** The wrapper of the files of a format, if they are wrapped. */
export function wrapperOfFormat(format: string): Wrapper | undefined {
  return WRAPPERS.find(({ name }) => name === format);
}

export function wrapperNamed(name: string): Wrapper {
  const wrapper = OF_STREAMS.find((one) => one.name === name);
  if (!wrapper) throw needsNewerReader(`the wrapper ${JSON.stringify(name)}`);
  return wrapper;
}

export function startsAs({ magic }: Wrapper, file: ByteSource): boolean {
  return Buffer.compare(magic, file.read(0, magic.length)) === 0;
}

/** The name that a file has where only its content is kept. */
export function contentNameOf(path: string): string {
  return WRAPPERS.map((one) => one.contentName(path)).find((name) => name !== path) ?? path;
}

/** The names that a file may have had on disk, where only its content is kept under `path`. */
export function wrappedNamesOf(path: string): string[] {
  const suffixes = WRAPPERS.flatMap((wrapper) => wrapper.suffixes);
  return [...suffixes, ...suffixes.map((one) => one.toUpperCase())].map((one) => path + one);
}
