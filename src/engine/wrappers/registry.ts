import { needsNewerReader } from '../base/errors.js';
import { choiceOption, type OptionSpec, type OptionsOf } from '../base/option.js';
import type { ByteSource } from '../layout/byte-source.js';
import { gzipWrapper } from './gzip/wrapper.js';
import { KEEPINGS, type Keeping, type Wrapper } from './wrapper.js';

const LISTED = [gzipWrapper] as const;

export const WRAPPERS: readonly Wrapper[] = LISTED;
export type WrapperName = (typeof LISTED)[number]['name'];

/** Each wrapper has an option of its name, which says how its files are kept. */
export const WRAPPER_OPTIONS = Object.fromEntries(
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

export function keepingOf({ name }: Wrapper, options: OptionsOf<typeof WRAPPER_OPTIONS>): Keeping {
  return options[name as WrapperName] ?? 'exact';
}

/** The wrapper of the files of a format, if they are wrapped. */
export function wrapperOfFormat(format: string): Wrapper | undefined {
  return WRAPPERS.find(({ name }) => name === format);
}

export function wrapperNamed(name: string): Wrapper {
  const wrapper = wrapperOfFormat(name);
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
