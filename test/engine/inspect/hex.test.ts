import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { inspect } from '../../../src/engine/index.js';
import { scratchFolder } from '../../support/files.js';
import { smallDicom } from '../../support/format-files.js';
import { packedLab } from './packed-lab.js';

const { archive, open } = packedLab({ 'notes.txt': 'some notes\n', 'a.dcm': smallDicom([]) });

test('any file shows the bytes of each side, and counts those that only one has', async () => {
  const file = open('notes.txt', { 'notes.txt': 'some noted\nmore' });
  expect(file.describe()).toMatchObject({ view: null, bytes: 11, originalBytes: 15 });
  const { restored, original } = file.bytes(5, 100);
  expect([restored, original!].map((bytes) => Buffer.from(bytes).toString())).toEqual([
    'notes\n',
    'noted\nmore',
  ]);
  expect(await file.compare()).toMatchObject({ differingBytes: 5, firstByte: { offset: 9 } });
  expect(readFileSync(file.original, 'utf8')).toBe('some noted\nmore');
});

test('any file whose original is gone, or is a folder, is compared with nothing', async () => {
  const root = scratchFolder();
  for (const original of [null, join(root, 'nowhere'), root]) {
    const file = inspect(archive(), 'lab/notes.txt', original);
    expect(file.bytes(0, 4).original).toBeNull();
    expect(await file.compare()).toMatchObject({ files: 1, missingFiles: 1, differingBytes: 0 });
  }
});

test('any file gives no bytes of a file outside its series', () => {
  expect(() => open('a.dcm').bytes(0, 4, 'lab/notes.txt')).toThrow('not of the series');
});

test('any file says why it has no other view, and why it has no original', () => {
  expect(open('notes.txt').overview()).toMatchObject({
    noView: expect.stringContaining('no recording, image or sequence'),
    originalProblem: 'The original of notes.txt is gone.',
  });
});

test('a proof names the state of the original that it holds for', async () => {
  const file = open('notes.txt', { 'notes.txt': 'some notes\n' });
  const { stamp } = await file.prove();
  expect(file.stamp()).toBe(stamp);
  writeFileSync(file.original, 'other notes\n');
  expect(file.stamp()).not.toBe(stamp);
});
