import { spawn } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { existsSync, mkdirSync, renameSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { CLI } from '../support/cli.js';
import { Driver } from './driver.js';
import { drop } from './drop.js';
import { ALL_MATCHED, expect, RECORDING, test, writeEndlessFile } from './fixtures.js';

async function startEndlessJob(driver: Driver, source: string) {
  const endless = writeEndlessFile(source);
  await driver.plan(source);
  await driver.button(/^Pack \d/).click();
  await expect(driver.page.getByText(/B\/s$/)).toBeVisible();
  return endless;
}

async function killPacking(eeg: string, archive: string, ...flags: string[]) {
  writeFileSync(join(eeg, 'a.bin'), randomBytes(12e6));
  const endless = writeEndlessFile(eeg);
  const elsewhere = spawn(process.execPath, [
    CLI,
    'pack',
    eeg,
    '-o',
    archive,
    '--mode',
    'store',
    ...flags,
  ]);
  const savedBytes = () => statSync(`${archive}.partial`, { throwIfNoEntry: false })?.size ?? 0;
  await expect
    .poll(savedBytes, { intervals: [20] })
    .toBeGreaterThan(4e6)
    .finally(() => elsewhere.kill());
  await once(elsewhere, 'exit');
  rmSync(endless);
}

const staysAwake = ({ app }: Driver) =>
  app.evaluate(({ powerSaveBlocker }) => powerSaveBlocker.isStarted(0));

test('a job shows its progress, holds the window open, and can be cancelled', async ({
  driver,
  lab,
}) => {
  const eeg = join(lab, 'eeg');
  await startEndlessJob(driver, eeg);
  await expect(driver.page.getByRole('heading', { name: /^Step 2 of 4: Coding/ })).toBeVisible();
  expect(await staysAwake(driver)).toBe(true);

  const question = await driver.app.evaluate(
    ({ BrowserWindow, dialog }) =>
      new Promise((asked) => {
        dialog.showMessageBox = async (...args: unknown[]) => {
          asked((args.at(-1) as { message: string }).message);
          return { response: 0, checkboxChecked: false };
        };
        BrowserWindow.getAllWindows()[0]!.close();
      }),
  );
  expect(question).toBe('Coldframe is still working.');

  await driver.button('Cancel').click();
  await driver.reach('plan');
  await expect(driver.page.getByText('Packing was cancelled.')).toBeVisible();
  expect(existsSync(`${eeg}.cfa`)).toBe(false);
  expect(await staysAwake(driver)).toBe(false);
});

test('the window outlives a killed engine, and Start resumes its job with its own choices', async ({
  folder,
  lab,
}) => {
  const eeg = join(lab, 'eeg');
  const userData = join(folder, 'user-data');
  // As the first release wrote it.
  mkdirSync(userData);
  const recent = [
    { path: '/old.cfa', files: 1, originalBytes: 2, archiveBytes: 1, opened: '2026' },
  ];
  const settings = { theme: 'dark', maximized: false, recent };
  writeFileSync(join(userData, 'settings.json'), JSON.stringify(settings));

  const first = await Driver.launch(userData);
  const endless = writeEndlessFile(eeg);
  await first.plan(eeg);
  await first.page.getByLabel('Mode for recordings').selectOption('store');
  await first.button(/^Pack \d/).click();
  await expect(first.page.getByText(/B\/s$/)).toBeVisible();
  const engine = await first.app.evaluate(
    ({ app }) => app.getAppMetrics().find(({ name }) => name === 'Coldframe engine')!.pid,
  );
  process.kill(engine, 'SIGKILL');
  await expect(first.page.getByRole('alert').first()).toContainText('The engine stopped');
  expect(existsSync(`${eeg}.cfa`)).toBe(false);
  await first.quit();

  rmSync(endless);
  const driver = await Driver.launch(userData);
  const { page } = driver;
  await expect(page.getByRole('region', { name: 'Recent archives' })).toContainText('old.cfa');
  await driver.button('Resume eeg.cfa').click();
  await expect(page.getByRole('dialog')).toContainText('Recordings: store');
  await driver.button('Resume').click();
  await expect(page.getByText(ALL_MATCHED)).toBeVisible();
  await expect(driver.row(RECORDING)).toContainText('store');
  expect(existsSync(`${eeg}.cfa.partial`)).toBe(false);
  await driver.menu('home');
  await expect(page.getByRole('region', { name: 'Recent archives' })).toContainText('eeg.cfa');
  await expect(page.getByText('Unfinished jobs')).toBeHidden();
  await driver.quit();
  expect([...first.errors, ...driver.errors]).toEqual([]);
});

test('saved work is resumed only for its own folders, and a dropped .partial picks none', async ({
  driver,
  lab,
}) => {
  const { page } = driver;
  const [eeg, archive] = [join(lab, 'eeg'), join(lab, 'saved.cfa')];
  await killPacking(eeg, archive);

  await drop(driver, `${archive}.partial`);
  await expect(page.getByRole('dialog')).toContainText(eeg);
  const asked = `coldframe.request('suggestOutput', ${JSON.stringify({ sources: [eeg] })})`;
  expect(await page.evaluate(asked)).toMatchObject({ failure: { kind: 'refused' } });
  await driver.button('Cancel').click();

  for (const [source, question] of [
    [join(lab, 'ct'), /^Discard another job's work\?(?!.*Resume)/],
    [eeg, /Resume it/],
  ] as const) {
    await driver.plan(source);
    await driver.saveAs(archive);
    await driver.settle();
    await driver.button(/^Pack \d/).click();
    await expect(page.getByRole('dialog')).toContainText(question);
    await driver.button('Cancel').click();
    await driver.menu('home');
    await driver.reach('start');
  }

  const moved = join(lab, 'moved.cfa');
  renameSync(`${archive}.partial`, `${moved}.partial`);
  await drop(driver, `${moved}.partial`);
  await driver.button('Resume').click();
  await expect(page.getByText(ALL_MATCHED)).toBeVisible();
  expect(existsSync(moved)).toBe(true);
});

test('Plan asks for the key of an encrypted job, and then resumes it', async ({ driver, lab }) => {
  const { page } = driver;
  const [eeg, archive, key] = [join(lab, 'eeg'), join(lab, 'saved.cfa'), join(lab, 'key')];
  writeFileSync(key, 'five words make a passphrase');
  await killPacking(eeg, archive, '--encrypt', '--passphrase-file', key);
  await driver.plan(eeg);
  await driver.saveAs(archive);
  await driver.settle();
  await driver.button(/^Pack \d/).click();
  await driver.button('Continue').click();
  await page.getByLabel('Passphrase').fill('five words make a passphrase');
  await page.keyboard.press('Enter');
  await expect(page.getByRole('dialog')).toContainText('With the keys that it had');
  await driver.button('Continue').click();
  await expect(page.getByText(ALL_MATCHED)).toBeVisible();
  await expect(driver.button('Encrypted')).toBeVisible();
});
