import * as fs from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { expect, it, onTestFinished } from 'vitest';
import { noise } from '../support/files.js';
import { PATIENT, encryptedLab } from '../support/keys.js';
import { CAN_MOUNT, isMounted } from '../support/mounts.js';
import { ON_WINDOWS, needs } from '../support/platform.js';
import { damageFrame } from '../support/trees.js';
import { session } from './session.js';

async function packedSession() {
  const app = session({ [ON_WINDOWS ? 'a.txt' : 'a:b.txt']: 'text', noise: noise(99_999) });
  onTestFinished(() => app.ask('closeOpened', {}));
  return { ...app, packed: await app.pack() };
}

/** All of the temporary folders of the app that made this one. */
function siblingsOf(folder: string) {
  const mark = basename(folder).split('-', 2).join('-');
  return fs.readdirSync(dirname(folder)).filter((name) => name.startsWith(`${mark}-`));
}

it('makes one private, read-only copy of a file, and none of a damaged one', async () => {
  needs('modes');
  const { ask, archive, packed } = await packedSession();
  const copy = await ask('openCopy', { ...packed, path: 'lab/a:b.txt' });
  const { location } = copy;
  expect([basename(location), fs.readFileSync(location, 'utf8')]).toEqual(['a_b.txt', 'text']);
  const modes = [location, dirname(location)].map((path) => fs.statSync(path).mode & 0o777);
  expect(modes).toEqual([0o400, 0o700]);
  expect(await ask('openCopy', { ...packed, path: 'lab/a:b.txt' })).toEqual(copy);
  expect(await ask('showOpened', { location: archive })).toBeNull();

  await damageFrame(archive, 'lab/noise', 0);
  await expect(ask('openCopy', { ...packed, path: 'lab/noise' })).rejects.toThrow('is damaged');
  expect(await ask('opened', {})).toEqual([copy]);
  await ask('closeOpened', { locations: [location] });
  expect(siblingsOf(dirname(location))).toEqual([]);
});

it('deletes at its next start the copies that it left behind', async () => {
  const { ask, restart, packed } = await packedSession();
  const other = await packedSession();
  const left = await ask('openCopy', { ...packed, path: 'lab/noise' });
  const inUse = await other.ask('openCopy', { ...other.packed, path: 'lab/noise' });
  restart();
  expect([left, inUse].map(({ location }) => fs.existsSync(dirname(location)))).toEqual([
    false,
    true,
  ]);
});

it.skipIf(!CAN_MOUNT)(
  'can read its own folder, and closes that when files are erased',
  async () => {
    const { ask, erase, packed } = await packedSession();
    const [{ location }, again] = await Promise.all([
      ask('openFolder', packed),
      ask('openFolder', packed),
    ]);
    expect(again.location).toBe(location);
    expect(await ask('verify', { ...packed, against: [join(location, 'lab')] })).toMatchObject({
      comparison: { identical: 2 },
    });
    await ask('openCopy', { ...packed, path: 'lab/noise' });
    await erase('noise');
    expect([await ask('opened', {}), isMounted(location), siblingsOf(location)]).toEqual([
      [],
      false,
      [],
    ]);
  },
);

it('opens an encrypted archive with the key that it was unlocked with', async () => {
  const { ask } = await packedSession();
  const { archive, file: keyFile, top } = await encryptedLab();
  await ask('unlock', { path: archive, of: 'archive', secret: { keyFile } });
  const { commit, digest } = await ask('open', { archive });
  const [view, path] = [{ archive, commit, digest }, `${top}/${PATIENT}/notes.txt`];
  const places = [(await ask('openCopy', { ...view, path })).location];
  if (CAN_MOUNT) places.push(join((await ask('openFolder', view)).location, path));
  for (const place of places) expect(fs.readFileSync(place, 'utf8')).toContain(PATIENT);
});
