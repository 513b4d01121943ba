// A released line of the two lists changes only with an upgrade step: see docs/compatibility.md.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import * as engine from '../../src/engine/index.js';
import { apiLines, commandLines } from './surface.js';

const linesOf = (name: string) =>
  readFileSync(join(import.meta.dirname, name), 'utf8')
    .trimEnd()
    .split('\n');

/** A type that is written in place may gain fields, so each of them counts as a line. */
function byField(line: string) {
  // So may the kinds of view.
  const [, field, views] = /^(FileDescription view: )(.*)$/.exec(line) ?? [];
  if (views) return views.split(' | ').map((view) => `${field}${view}`);
  const [, before, fields, after] = /^(\w+ \w+\??: )\{ ([^{}]*); \}(.*)$/.exec(line) ?? [];
  return fields?.split('; ').map((field) => `${before}{ ${field} }${after}`) ?? [line];
}

/** A flag that had to be given may become optional. */
const optional = (line: string) => line.replace(/ required$/, '');

/** So may a list of operands, and a last operand may come to be a list. */
const asOperandsWere = (line: string) => line.replace(/\[(\w+\.{3})\]$|<(\w+)\.{3}>$/, '<$1$2>');

/** A function may gain a last parameter that need not be given. */
const withoutOptions = (line: string) => line.replace(/(, |(?<=\())[^,(]* = \{\}\)/, ')');

describe.each([
  ['api.txt', apiLines],
  ['commands.txt', commandLines],
])('%s', (name, current) => {
  it('is kept to, and lists all that there is', () => {
    const [promised, offered] = [linesOf(name).flatMap(byField), current().flatMap(byField)];
    const kept = new Set([
      ...offered,
      ...offered.map(withoutOptions),
      ...offered.map(asOperandsWere),
    ]);
    expect({
      broken: promised.filter((line) => !kept.has(line) && !kept.has(optional(line))),
      unlisted: offered.filter((line) => !promised.includes(line)),
    }).toEqual({ broken: [], unlisted: [] });
  });
});

describe('the manual', () => {
  const unnamed = (page: string, names: string[]) => {
    const words = new Set(readFileSync(page, 'utf8').match(/[\w-]+/g));
    return names.filter((name) => !words.has(name));
  };

  it('names every export', () => {
    expect(unnamed('docs/api.md', Object.keys(engine))).toEqual([]);
  });

  it('names every flag, and every field of the JSON', () => {
    const flags = linesOf('commands.txt').flatMap((line) => line.match(/--[\w-]+/) ?? []);
    const fields = linesOf('api.txt').flatMap(
      (line) =>
        /^(?:(?!Frame)\w+Report|Diagnosis|ModeTrial|GzipForms) (\w+):/.exec(line)?.[1] ?? [],
    );
    expect(unnamed('docs/cli.md', flags)).toEqual([]);
    expect(unnamed('docs/json.md', fields)).toEqual([]);
  });
});
