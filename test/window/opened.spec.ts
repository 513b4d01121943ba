import { execFileSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { whyNoMount } from '../../src/engine/commands/mount/mount-point.js';
import { writeTree } from '../support/files.js';
import { Driver } from './driver.js';
import { expect, packedElsewhere, RECORDING, test } from './fixtures.js';

/** Stands in for the system's programs, and gives what they were asked to open or show. */
async function watchOpening({ app }: Driver) {
  await app.evaluate(({ shell }) => {
    const asked: string[][] = [];
    Object.assign(globalThis, { asked });
    shell.openPath = async (path) => (asked.push(['open', path]), '');
    shell.showItemInFolder = (path) => void asked.push(['show', path]);
  });
  return () => app.evaluate(() => Reflect.get(globalThis, 'asked') as [string, string][]);
}

test('an archive opens as a folder, which ends with the app', async ({ folder, lab }, info) => {
  test.skip(whyNoMount() !== null);
  const driver = await Driver.launch(join(folder, 'user-data'));
  const notice = driver.page.getByText('lab.cfa is open as a folder.');
  const asked = await watchOpening(driver);
  const openFolder = async () => {
    await driver.button('Open as a folder').click();
    await expect(notice).toBeVisible();
    return (await asked()).at(-1)![1];
  };
  await driver.open(packedElsewhere(lab));
  const first = await openFolder();
  const recording = join('eeg', RECORDING);
  expect(
    readFileSync(join(first, 'lab', recording)).equals(readFileSync(join(lab, recording))),
  ).toBe(true);
  await driver.resize(960, 640);
  await driver.settle();
  await driver.page.screenshot({ path: info.outputPath('folder.png') });
  await driver.button('Close folder').click();
  await expect(notice).toBeHidden();
  expect(existsSync(first)).toBe(false);

  execFileSync('fusermount3', ['-u', await openFolder()]);
  await expect(async () => {
    await driver.page.evaluate(`dispatchEvent(new Event('focus'))`);
    await expect(notice).toBeHidden({ timeout: 500 });
  }).toPass();

  const last = await openFolder();
  await driver.menu('home');
  await driver.reach('start');
  await expect(notice).toBeVisible();
  expect(driver.errors).toEqual([]);
  await driver.quit();
  expect(existsSync(last)).toBe(false);
});

test('without a folder, a file opens as a copy, which a crash does not leave', async ({
  folder,
}, info) => {
  const lab = writeTree(join(folder, 'lab'), { 'notes.txt': 'private', 'setup.exe': 'MZ' });
  process.env.COLDFRAME_MOUNT_PROGRAM = join(folder, 'absent');
  const driver = await Driver.launch(join(folder, 'user-data')).finally(
    () => delete process.env.COLDFRAME_MOUNT_PROGRAM,
  );
  const asked = await watchOpening(driver);
  await driver.open(packedElsewhere(lab));
  await driver.reach('archive');
  await expect(driver.button('Open as a folder')).toHaveCount(0);
  for (const name of ['notes.txt', 'setup.exe']) {
    await driver.row(name).click();
    await expect(driver.page.getByRole('heading', { name })).toBeVisible();
    await driver.button('Open a copy').click();
    await expect(
      driver.page.getByText(name === 'notes.txt' ? 'as a temporary copy' : '2 files are open'),
    ).toBeVisible();
  }
  await driver.settle();
  await driver.page.screenshot({ path: info.outputPath('copy.png') });
  const calls = await asked();
  expect(calls.map(([how, path]) => [how, readFileSync(path, 'utf8')])).toEqual([
    ['open', 'private'],
    ['show', 'MZ'],
  ]);
  expect(driver.errors).toEqual([]);
  driver.app.process().kill('SIGKILL');
  await expect.poll(() => calls.filter(([, path]) => existsSync(dirname(path)))).toEqual([]);
});
