import { join } from 'node:path';
import { expect, it } from 'vitest';
import type { PackReport } from '../../src/engine/index.js';
import { signal } from '../golden/samples.js';
import { coldframe } from '../support/cli.js';
import { scratchFolder, writeTree } from '../support/files.js';
import { bytesOf } from '../support/format-files.js';

function packed(...flags: string[]) {
  const names = ['a.bin', 'rig/b.bin', 'rig/c:d.dat', 'e.dat'];
  const files = names.map((name, at) => [
    name,
    bytesOf(Int16Array.from(signal(12_000, 4, 1 + at))),
  ]);
  const source = writeTree(join(scratchFolder(), 'lab'), Object.fromEntries(files));
  return {
    ...coldframe(['pack', source, '-o', `${source}.cfa`, ...flags]),
    archive: `${source}.cfa`,
  };
}

function byPath(json: string, field: 'mode' | 'layout') {
  const files = (JSON.parse(json) as PackReport).entries.filter(({ type }) => type === 'file');
  return Object.fromEntries(files.map((file) => [file.path.slice('lab/'.length), file[field]]));
}

it('takes the mode of the last glob that matches a file or its folder', () => {
  const rules = ['*.bin:store', 'rig:zstd', 'c:d.*:waveform'].flatMap((rule) => [
    '--mode-for',
    rule,
  ]);
  expect(byPath(packed('--mode', 'residual', ...rules, '--json').out, 'mode')).toEqual({
    'a.bin': 'store',
    'rig/b.bin': 'zstd',
    'rig/c:d.dat': 'waveform',
    'e.dat': 'residual',
  });
});

it('shows each layout, guessed or stated, and keeps it', () => {
  const { out, archive } = packed('--layout-for', '*.dat:int16,channels=2');
  const kept = byPath(coldframe(['list', archive, '--json']).out, 'layout');
  expect(kept).toMatchObject({
    'a.bin': expect.stringMatching(/^u?int16/),
    'e.dat': 'int16le,channels=2',
  });
  expect(out).toContain('Layout: lab/e.dat and 1 other: int16le,channels=2');
  expect(out).toMatch(new RegExp(`${kept['a.bin']} +lab/a.bin`));
});

it.each([
  ['--mode-for', 'zstd'],
  ['--mode-for', ':zstd'],
  ['--mode-for', '*.bin:best'],
  ['--layout-for', '*.bin:int17'],
])('refuses %s %s', (flag, rule) => {
  const { status, err } = packed(flag, rule);
  expect([status, err]).toEqual([2, expect.stringContaining(flag)]);
});
