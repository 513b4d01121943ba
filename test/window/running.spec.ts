import { existsSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import type { Driver } from './driver.js';
import { ALL_MATCHED, expect, test, writeEndlessFile } from './fixtures.js';

async function startEndlessJob(driver: Driver, source: string) {
  const endless = writeEndlessFile(source);
  await driver.plan(source);
  await driver.button(/^Pack \d/).click();
  await expect(driver.page.getByText(/B\/s$/)).toBeVisible();
  return endless;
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

test('the window outlives a killed engine, and resumes its job', async ({ driver, lab }) => {
  const { page } = driver;
  const eeg = join(lab, 'eeg');
  const endless = await startEndlessJob(driver, eeg);
  const engine = await driver.app.evaluate(
    ({ app }) => app.getAppMetrics().find(({ name }) => name === 'Coldframe engine')!.pid,
  );
  process.kill(engine, 'SIGKILL');
  await expect(page.getByRole('alert').first()).toContainText('The engine stopped unexpectedly');
  expect(existsSync(`${eeg}.cfa`)).toBe(false);

  rmSync(endless);
  // Otherwise the old plan, which is still on the screen, could be taken for the new one.
  await driver.menu('home');
  await driver.reach('start');
  await driver.plan(eeg);
  await expect(page.getByLabel('Resume the interrupted job')).toBeChecked();
  await driver.pack();
  await expect(page.getByText(ALL_MATCHED)).toBeVisible();
  expect(existsSync(`${eeg}.cfa.partial`)).toBe(false);
});
