// The files in release-0.1.0 were written by that release's own service and settings.
import * as fs from 'node:fs';
import { basename, join } from 'node:path';
import { expect, test } from 'vitest';
import { Settings } from '../../src/main/settings.js';
import { writeTree } from '../support/files.js';
import { BY_PATH, session } from './session.js';

const RELEASE = join(import.meta.dirname, 'release-0.1.0');

test('the settings of 0.1.0 are all kept', () => {
  const file = join(RELEASE, 'settings.json');
  expect(new Settings(file).values).toMatchObject(JSON.parse(fs.readFileSync(file, 'utf8')));
});

test('an archive and its record from 0.1.0 show all that they did, and take an addition', async () => {
  const { add, ask, restart, summary, view, archive, folder, records } = session({ unused: '' });
  fs.cpSync(RELEASE, folder, { recursive: true });
  // The record names the very file that was checked, which a checkout cannot keep.
  const record = join(records, fs.readdirSync(records)[0]!);
  const old = JSON.parse(fs.readFileSync(record, 'utf8'));
  // That version kept the path as it was opened, here through a link.
  fs.symlinkSync(folder, join(folder, 'link'), 'junction');
  const { size, mtimeMs, ino, birthtimeMs } = fs.statSync(archive);
  const marks = [join(folder, 'link', basename(archive)), size, mtimeMs, ino, birthtimeMs];
  fs.writeFileSync(record, JSON.stringify({ ...old, checkedFile: JSON.stringify(marks) }));

  async function expectAllKnown(identical: number) {
    expect(await summary()).toMatchObject({
      checkup: { time: old.checkup.time },
      checks: { identical, unchecked: 0 },
      skipped: { rows: [{ path: 'lab/late.txt' }] },
    });
    const shown = { ...(await view()), query: BY_PATH };
    const { rows } = await ask('rows', { ...shown, offset: 0 });
    const { id, path } = rows.find((row) => row.path === 'lab/notes.txt')!;
    expect((await ask('detail', { ...shown, id })).entry).toMatchObject({
      ...old.notes.explanations[1],
      encodeMs: 8.485,
      recoveryMs: 1.514,
    });
    expect((await ask('inspect', { ...(await view()), path })).source).toBe(old.sources[0][1]);
  }
  await expectAllKnown(2);
  restart();
  await expectAllKnown(2);
  await add(writeTree(join(folder, 'more'), { c: 'more' }));
  restart();
  await expectAllKnown(3);
});
