import { posix, win32 } from 'node:path';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { pathBytes } from '../../../src/engine/base/path-text.js';
import { permissionsOf } from '../../../src/engine/pipeline/scan/input.js';
import { FittedPaths, namesByFolder } from '../../../src/engine/store/names/fitted-paths.js';
import { NAME_RULES, nameSystemFor } from '../../../src/engine/store/names/name-rules.js';
import { nameOfRoot } from '../../../src/engine/store/source-place.js';
import type { Entry } from '../../../src/receiver/entries.js';
import { Names } from '../../../src/receiver/names.js';

type System = keyof typeof NAME_RULES;

function fitted(system: System, paths: string[]) {
  const fitting = new FittedPaths(
    namesByFolder(paths.map((path) => ({ path }))),
    NAME_RULES[system],
  );
  return paths.map((path) => fitting.pathOf(path));
}

describe('on Windows', () => {
  it.each([
    ['12:30.edf', '12%3A30.edf'],
    ['..\\..\\up', '..%5C..%5Cup'],
    ['C:', 'C%3A'],
    ['<"*?|>\n', '%3C%22%2A%3F%7C%3E%0A'],
    ['a./b /.. ', 'a%2E/b%20/..%20'],
    ['aux', 'aux_'],
    ['Con .tar.gz', 'Con_ .tar.gz'],
    ['lpt¹/COM1.x/conout$', 'lpt¹_/COM1_.x/conout$_'],
    ['latin-\udce9', 'latin-%E9'],
  ])('%j becomes %j', (path, expected) => {
    expect(fitted('windows', [path])).toEqual([expected]);
  });

  it('leaves alone what is allowed', () => {
    const names = ['auxiliary', 'com10', 'a.aux', ' a', '100%', '患者 💾', 'straße', 'strasse'];
    expect(fitted('windows', [...names, 'é', 'e\u0301'])).toEqual([...names, 'é', 'e\u0301']);
  });

  it('numbers names that would be one, and never takes a name that can be kept', () => {
    const paths = ['a.nii.gz', 'A.nii.gz', 'a (2).nii.gz', 'b:', 'b%3a', 'Sub/x', 'sub/x'];
    expect(fitted('windows', paths)).toEqual([
      'a (3).nii.gz',
      'A.nii.gz',
      'a (2).nii.gz',
      'b%3A (2)',
      'b%3a',
      'Sub/x',
      'sub (2)/x',
    ]);
  });

  it('cuts a name that has grown too long', () => {
    expect(fitted('windows', [`${':'.repeat(200)}.edf`])).toEqual([
      `${'%3A'.repeat(200).slice(0, 247)} (2).edf`,
    ]);
  });

  it('has no other rules than its own', () => {
    expect(nameSystemFor('linux', 'win32')).toBe('windows');
    expect([nameSystemFor(undefined, 'darwin'), nameSystemFor('linux', 'darwin')]).toEqual([
      'macos',
      'linux',
    ]);
  });

  it('names the top of a drive or a share', () => {
    const names = ['E:\\', '\\\\nas\\eeg\\', 'E:\\eeg'].map((path) => nameOfRoot(path, win32));
    expect([...names, nameOfRoot('/', posix)]).toEqual(['E', 'eeg', undefined, '']);
  });

  it('records permissions that are of use elsewhere', () => {
    expect(permissionsOf('folder', 0o40444, 'win32')).toBe(0o755);
    expect(permissionsOf('file', 0o100666, 'win32')).toBe(0o644);
    expect(permissionsOf('file', 0o100444, 'win32')).toBe(0o444);
  });
});

it('on macOS, tells apart only what differs in more than case and composition', () => {
  expect(fitted('macos', ['e\u0301', 'é', 'SS', 'ß', 'a:\\', 'aux', '\udcff'])).toEqual([
    'e\u0301',
    'é (2)',
    'SS',
    'ß (2)',
    'a:\\',
    'aux',
    '%FF',
  ]);
});

it.each(['windows', 'macos'] as const)(
  'gives every path a place of its own on %s, the same in both decoders',
  (system) => {
    const parts = ['a', 'A', '.', ' ', ':', '\\', '%3A', ' (2)', 'aux', '.gz', 'é', 'e\u0301', 'ß'];
    const part = fc.constantFrom(...parts, '\udcff', '💾', '\n', '?'.repeat(90), '患'.repeat(30));
    const name = fc
      .array(part, { minLength: 1, maxLength: 3 })
      .map((all) => all.join(''))
      .filter((one) => !['.', '..'].includes(one));
    const path = fc.array(name, { minLength: 1, maxLength: 2 }).map((names) => names.join('/'));
    const { fit, keyOf } = NAME_RULES[system];
    const latin1 = (text: string) => pathBytes(text).toString('latin1');
    fc.assert(
      fc.property(fc.uniqueArray(path, { maxLength: 60, size: 'max' }), (paths) => {
        const places = fitted(system, paths);
        expect(new Set(places.map(keyOf)).size).toBe(paths.length);
        for (const one of places.flatMap((place) => place.split('/'))) expect(fit(one)).toBe(one);
        if (system === 'windows') {
          for (const place of places)
            expect(win32.resolve('C:\\t', place)).toBe(`C:\\t\\${place.replace('/', '\\')}`);
        }
        const entries = paths.map((one) => ({ path: latin1(one) }) as Entry);
        const names = new Names(entries, system);
        expect(entries.map((entry) => names.pathOf(entry.path))).toEqual(places.map(latin1));
      }),
    );
  },
);
