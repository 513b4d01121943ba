import * as z from 'zod/mini';
import { ColdframeError } from './errors.js';
import { counted, grouped } from './wording.js';

const SIZE_UNITS = 'KMGT';

export const GLOB = z.string().check(z.regex(/^[^/]/));

/** Everything about one option. The API's types and checks, and the command line's flags, come from this. */
export interface OptionSpec<Value> {
  /** It may throw a usage error that says more than `expected` does. */
  isValid(value: unknown): boolean;
  /** Completes "It must be". */
  expected: string;
  /** What holds when it is not given. */
  default?: Value;
  /** Such as `--threads <n>`. Without one, only the API and the app have the option. */
  flag?: string;
  help?: string;
  /** Reads what follows the flag. `before` is the value so far, if the flag is repeated. */
  parse?(text: string, before?: Value): Value;
  choices?: readonly string[];
  /**
   * Whether an unfinished job records it. A `decisive` option shapes what the archive holds, so a
   * resumed job may not change it.
   */
  recorded?: 'decisive' | 'changeable';
}

export type OptionTable = Readonly<Record<string, OptionSpec<unknown>>>;
export type OptionsOf<Table> = {
  -readonly [Name in keyof Table]?: Table[Name] extends OptionSpec<infer Value> ? Value : never;
};
type Details<Value> = Partial<OptionSpec<NoInfer<Value>>>;

export function optionOf<Value>(
  schema: z.ZodMiniType,
  expected: string,
  details: Details<Value> = {},
): OptionSpec<Value> {
  return { isValid: (value) => schema.safeParse(value).success, expected, ...details };
}

export function badText(expected: string): ColdframeError {
  return new ColdframeError('usage', `It must be ${expected}.`);
}

function parseWholeNumber(text: string): number {
  if (!/^\d{1,15}$/.test(text)) throw badText('a whole number');
  return Number(text);
}

function parsePercentage(text: string): number {
  const number = /^(\d+(?:\.\d+)?)%?$/.exec(text)?.[1];
  if (number === undefined) throw badText('a percentage, such as 5');
  return Number(number);
}

/** K, M, G and T are powers of 1024, with or without a B or iB. */
export function parseSize(text: string): number {
  const [, number, unit] = /^(\d+(?:\.\d+)?) ?(?:([KMGT])I?)?B?$/.exec(text.toUpperCase()) ?? [];
  if (number === undefined) throw badText('a size, such as 512M or 2G');
  return Math.round(Number(number) * 1024 ** (unit ? SIZE_UNITS.indexOf(unit) + 1 : 0));
}

export function switchOption(details: Details<boolean>): OptionSpec<boolean> {
  return optionOf(z.boolean(), 'true or false', { default: false, ...details });
}

export function choiceOption<const Value extends string>(
  choices: readonly Value[],
  details: Details<Value>,
): OptionSpec<Value> {
  return optionOf(z.enum(choices), `one of ${choices.join(', ')}`, { choices, ...details });
}

export function countOption(
  least: number,
  most: number,
  details: Details<number>,
): OptionSpec<number> {
  const schema = z.int().check(z.gte(least), z.lte(most));
  const expected = `a whole number from ${least} to ${grouped(most)}`;
  return optionOf(schema, expected, { parse: parseWholeNumber, ...details });
}

export function sizeOption(leastBytes: number, details: Details<number>): OptionSpec<number> {
  const schema = z.number().check(z.gte(leastBytes));
  return optionOf(schema, `at least ${counted(leastBytes, 'byte')}`, {
    parse: parseSize,
    ...details,
  });
}

export function percentOption(details: Details<number>): OptionSpec<number> {
  const schema = z.number().check(z.gte(0), z.lte(100));
  return optionOf(schema, 'a percentage from 0 to 100', { parse: parsePercentage, ...details });
}

/** Pairs of a glob and a value. The flag takes `GLOB:VALUE`, and may be repeated. */
export function globsOption<Value extends string>(
  of: OptionSpec<Value>,
  details: Details<[glob: string, Value][]>,
): OptionSpec<[glob: string, Value][]> {
  const rule = z.tuple([GLOB, z.string().check(z.refine(of.isValid))]);
  const expected = `a glob and ${of.expected}`;
  return optionOf(z.array(rule), `a list of pairs, each of ${expected}`, {
    default: [],
    parse(text, before = []) {
      const pair = /^(.*):(.*)$/s.exec(text)?.slice(1);
      if (!rule.safeParse(pair).success) throw badText(`${expected}, with a colon between them`);
      return [...before, pair as [string, Value]];
    },
    ...details,
  });
}

/** The flag may be repeated. */
export function globListOption(details: Details<string[]>): OptionSpec<string[]> {
  return optionOf(z.array(GLOB), 'a list of globs, none of them empty or starting with a slash', {
    default: [],
    parse: (glob, globs = []) => [...globs, glob],
    ...details,
  });
}

export function pathsOption(details: Details<string[]> = {}): OptionSpec<string[]> {
  return optionOf(z.array(z.string()), 'a list of paths', details);
}

/** Throws a usage error for the first option whose value the table does not allow. */
export function checkOptions(table: OptionTable, options: object): void {
  for (const [name, spec] of Object.entries(table)) {
    const value = (options as Record<string, unknown>)[name];
    if (value !== undefined && !spec.isValid(value)) {
      throw new ColdframeError('usage', `The ${name} option must be ${spec.expected}.`);
    }
  }
}

/** The options that a table declares, and no others. Those that were not given have their defaults. */
export function withDefaults<Table extends OptionTable>(
  table: Table,
  options: object,
): OptionsOf<Table> {
  const given = options as Record<string, unknown>;
  const values = Object.entries(table).map(([name, spec]) => [name, given[name] ?? spec.default]);
  return Object.fromEntries(values) as OptionsOf<Table>;
}
