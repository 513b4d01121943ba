import { copyFileSync, readdirSync, renameSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { noise, writeTree } from '../support/files.js';
import { drop } from './drop.js';
import { ALL_MATCHED, expect, test } from './fixtures.js';

test('a set is planned, loses a part, names it, and gets a new index', async ({
  driver,
  folder,
}) => {
  const { page } = driver;
  const files = [1, 2, 3].map((number) => [`sub-${number}/run.bin`, noise(70_000, number)]);
  await driver.plan(writeTree(join(folder, 'study'), Object.fromEntries(files)));
  await driver.button('A set of parts').click();
  await page.getByLabel('Part size').selectOption('Another size');
  await page.getByLabel('Unit').selectOption('MB');
  await page.getByLabel('Size of a part').fill('0.01');
  await page.keyboard.press('Tab');
  await expect(driver.button(/^Pack \d/)).toBeDisabled();
  await page.getByLabel('Size of a part').fill('0.1');
  await page.keyboard.press('Tab');
  await expect(page.getByText('about 3', { exact: true })).toBeVisible();
  await driver.pack();
  await expect(page.getByText(ALL_MATCHED)).toBeVisible();

  const set = join(folder, 'study.cfs');
  const part = readdirSync(set).sort()[1]!;
  renameSync(join(set, part), join(folder, part));
  await driver.menu('home');
  await drop(driver, set);
  await expect(page.getByText('1 file lies in a part that is not here.')).toBeVisible();
  await driver.row('sub-2').first().click();
  await driver.settle();
  await driver.button('Export…').click();
  await page.getByRole('dialog').getByRole('button', { name: 'Copy names' }).click();
  await expect
    .poll(() => driver.app.evaluate(({ clipboard }) => clipboard.readText()))
    .toBe(`${part}\n`);
  await expect(driver.button('Save as…')).toBeDisabled();

  // The dialog and its selection outlast the recall.
  copyFileSync(join(folder, part), join(set, part));
  await page.evaluate(`dispatchEvent(new Event('focus'))`);
  await expect(driver.button('Save as…')).toBeEnabled();
  await expect(page.getByLabel('The selection')).toBeChecked();
  await driver.button('Cancel').click();
  await driver.button('3 parts').click();
  await expect(driver.row(part)).toContainText('Not checked');
  await driver.button('Close').click();

  rmSync(join(set, 'index.cfi'));
  await driver.willPick(set);
  await driver.menu('openSet');
  await driver.button('Rebuild the index…').click();
  await driver.button('Rebuild').click();
  await driver.button('Verify').click();
  await expect(page.getByText(ALL_MATCHED)).toBeVisible();
});
