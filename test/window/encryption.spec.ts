import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { coldframe } from '../support/cli.js';
import { Driver } from './driver.js';
import { ALL_MATCHED, RECORDING, expect, packedElsewhere, test } from './fixtures.js';

const PASSPHRASE = 'five words make a passphrase';

async function chooseKeys(driver: Driver, keyFile: string, confirm: string) {
  const { page } = driver;
  await expect(page.getByRole('dialog').getByText('A lost key is lost data.')).toBeVisible();
  await page.getByLabel('Passphrase').fill(PASSPHRASE);
  await page.getByLabel('The same again').fill(`${PASSPHRASE}!`);
  await expect(page.getByText('The two differ.')).toBeVisible();
  await page.getByLabel('The same again').fill(PASSPHRASE);
  await expect(driver.button(confirm)).toBeDisabled();
  await driver.willPick(keyFile);
  await driver.button('Save a recovery key…').click();
  await page.getByText('The recovery key is saved.').waitFor();
  await driver.button(confirm).click();
  await driver.button('Encrypted').waitFor();
}

test('an archive is encrypted in Plan, and asks for a key in the next session', async ({
  folder,
  lab,
}) => {
  const userData = join(folder, 'user-data');
  const [archive, keyFile] = [join(folder, 'study.cfa'), join(folder, 'recovery.txt')];
  const first = await Driver.launch(userData);
  await first.plan(join(lab, 'eeg'));
  await first.saveAs(archive);
  await first.page.getByRole('checkbox', { name: /^Encrypt/ }).check();
  await first.button(/^Pack \d/).click();
  await chooseKeys(first, keyFile, 'Encrypt and pack');
  await first.quit();
  expect(coldframe(['verify', archive, '--identity', keyFile]).status).toBe(0);
  const settings = readFileSync(join(userData, 'settings.json'), 'utf8');
  expect(settings).not.toMatch(/five words|originalBytes/);

  const second = await Driver.launch(userData);
  const { page } = second;
  await second.button(/study\.cfa.*Encrypted/).click();
  await page.getByLabel('Passphrase').fill('a guess');
  await page.keyboard.press('Enter');
  await expect(page.getByRole('alert')).toHaveText('That passphrase does not open it.');
  await page.keyboard.type(PASSPHRASE);
  await page.keyboard.press('Enter');
  await expect(page.getByText(ALL_MATCHED)).toBeVisible();
  await second.inspect(RECORDING);
  await second.quit();
  expect([...first.errors, ...second.errors]).toEqual([]);
});

test('a plain archive gets an encrypted copy, and that loses a key', async ({
  driver,
  folder,
  lab,
}) => {
  const { page } = driver;
  const [copy, keyFile] = [join(folder, 'copy.cfa'), join(folder, 'recovery.txt')];
  await driver.open(packedElsewhere(join(lab, 'eeg')));
  await driver.reach('archive');
  await driver.willPick(copy);
  await driver.button('Not encrypted').click();
  await chooseKeys(driver, keyFile, 'Encrypt');
  await expect(page.getByText('eeg.cfa is still readable without a key.')).toBeVisible();

  await driver.button('Encrypted').click();
  await page.getByLabel(/^Remove age1/).check();
  await expect(page.getByText('Removing a key takes nothing back.')).toBeVisible();
  await driver.button('Change keys').click();
  await expect(page.getByText('The keys are changed.')).toBeVisible();
  expect(coldframe(['list', copy, '--identity', keyFile]).err).toContain('does not open it');
});
