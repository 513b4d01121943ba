import * as z from 'zod/mini';
import { ColdframeError } from '../base/errors.js';
import { parseLayout } from '../formats/recognise.js';
import { MODES } from '../modes.js';
import type { PackOptions } from '../options.js';

const MAX_THREADS = 256;
const MIN_MEMORY = 16 * 1024 * 1024;
const MAX_PARITY = 100;

const oneOf = (values: readonly (string | number)[]): [z.ZodMiniType, string] => [
  z.literal(values),
  `one of ${values.join(', ')}`,
];
const modeTable: [z.ZodMiniType, string] = [
  z.record(z.string(), z.optional(z.enum(MODES))),
  'a table of modes',
];

const RULES: Partial<Record<keyof PackOptions, [z.ZodMiniType, string]>> = {
  threads: [z.int().check(z.gte(1), z.lte(MAX_THREADS)), `a whole number from 1 to ${MAX_THREADS}`],
  memory: [z.number().check(z.gte(MIN_MEMORY)), 'at least 16 MiB'],
  parity: [z.number().check(z.gte(0), z.lte(MAX_PARITY)), `a percentage from 0 to ${MAX_PARITY}`],
  mode: oneOf(MODES),
  modeByKind: modeTable,
  modeByPath: modeTable,
  device: oneOf(['auto', 'cpu', 'cuda']),
  chunkBytes: oneOf([8192, 65536]),
  banks: oneOf(['split', 'classic']),
  gzip: oneOf(['exact', 'content', 'store']),
  exclude: [
    z.array(z.string().check(z.regex(/^[^/]/))),
    'a list of globs, none of them empty or starting with a slash',
  ],
};

/** Throws the usage error that a job would meet in this `layout` option. */
export function checkLayout(layout: string): void {
  parseLayout(layout);
}

export function checkOptions(options: PackOptions): void {
  for (const [name, [schema, expected]] of Object.entries(RULES)) {
    const value = options[name as keyof PackOptions];
    if (value !== undefined && !schema.safeParse(value).success) {
      throw new ColdframeError('usage', `The ${name} option must be ${expected}.`);
    }
  }
  for (const layout of [options.layout, ...Object.values(options.layoutByPath ?? {})]) {
    if (layout !== undefined) parseLayout(layout);
  }
}
