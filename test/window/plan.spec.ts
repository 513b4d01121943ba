import { existsSync, mkdirSync, readFileSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { ALL_MATCHED, expect, RECORDING, test } from './fixtures.js';

test('a mode for a kind, and another for one file, change the result', async ({ driver, lab }) => {
  const { page } = driver;
  await driver.plan(join(lab, 'eeg'));
  await driver.button('Compare modes').click();
  await expect(driver.row('waveform')).toContainText(/\d×/);
  await driver.row('zstd').getByRole('radio').check();
  await expect(page.getByLabel('Mode for recordings', { exact: true })).toHaveValue('zstd');
  await driver.button('Files…').click();
  await page.getByLabel(`Mode for eeg/${RECORDING}`).selectOption('store');
  await driver.button('Close').click();
  await driver.pack();

  await expect(driver.row(RECORDING)).toContainText(/store.*1\.00×/);
  await expect(driver.row('synthetic-rest-02.edf')).toContainText('zstd');
});

test('an inferred layout can be corrected, and a wrong one is explained', async ({
  driver,
  folder,
}) => {
  const { page } = driver;
  const wave = Int16Array.from(
    { length: 240_000 },
    (_, at) => 900 * (at % 6) + 300 * Math.sin(at / 500 + (at % 6)) + ((at * at) % 7),
  );
  mkdirSync(join(folder, 'spikes'));
  writeFileSync(join(folder, 'spikes', 'probe.bin'), wave);
  await driver.plan(join(folder, 'spikes'));
  const layout = page.getByLabel('Layout of spikes/probe.bin');
  await expect(layout).toHaveValue(/^u?int16le,/);

  await layout.fill('int17');
  await layout.press('Enter');
  await expect(page.getByRole('alert')).toContainText('not a sample type');
  await layout.fill('int16,channels=12,rate=1000');
  await layout.press('Enter');
  await expect(page.getByRole('region', { name: 'Recordings' })).toContainText('12 channels');
  await driver.pack();
  await driver.inspect('probe.bin');
  await expect(page.locator('[data-position]')).toContainText('of 20 s');
});

test('gzip choices are timed, and content is never called identical', async ({ driver, lab }) => {
  const strain = join(lab, 'genomes', 'synthetic-strain-01.fasta');
  writeFileSync(`${strain}.gz`, gzipSync(readFileSync(strain)));
  await driver.plan(`${strain}.gz`);
  const choices = driver.page.getByRole('region', { name: 'Gzipped files' });
  await expect(choices.getByRole('cell', { name: /\d s$/ })).toHaveCount(6);
  await choices.getByLabel('Keep only the content').check();
  await driver.pack();
  await expect(driver.row('synthetic-strain-01.fasta')).toContainText('Content matched');
  await expect(driver.page.getByRole('region', { name: 'Verdict' })).toContainText(
    '1 gzip by content only',
  );
});

test('what is skipped comes before the verdict', async ({ driver, lab }) => {
  symlinkSync('/no/such/recording.edf', join(lab, 'eeg', 'linked.edf'));
  await driver.plan(join(lab, 'eeg'));
  await expect(driver.page.getByText('Some data will not be in the archive.')).toBeVisible();
  await driver.pack();
  await expect(driver.page.locator('main')).toContainText(
    /Some data is not in this archive.*eeg\/linked\.edf.*Every file in it/,
  );
  await expect(driver.row('linked.edf')).toContainText('Link only');
});

test('an empty folder cannot be packed', async ({ driver, folder }) => {
  mkdirSync(join(folder, 'empty'));
  await driver.plan(join(folder, 'empty'));
  await expect(driver.page.getByText('There are no files here')).toBeVisible();
  await expect(driver.button('Pack')).toBeDisabled();
});

test('an unwritable destination is named, and the plan is kept', async ({
  driver,
  folder,
  lab,
}) => {
  const { page } = driver;
  const disk = join(folder, 'disk');
  await driver.plan(join(lab, 'eeg'));
  await driver.saveAs(join(disk, 'eeg.cfa'));
  await expect(page.getByRole('alert')).toContainText(`There is no folder ${disk}`);
  await expect(driver.button('Pack 2 files')).toBeDisabled();

  // This one goes away after the plan has looked at it.
  mkdirSync(disk);
  await driver.saveAs(join(disk, 'eeg.cfa'));
  await expect(driver.button('Pack 2 files')).toBeEnabled();
  rmSync(disk, { recursive: true });
  await driver.button('Pack 2 files').click();
  await expect(page.getByRole('alert').first()).toContainText(
    /Packing did not finish.*eeg\.cfa.*Keep your originals/,
  );

  // Linux's dialog gives the name as it was typed.
  await driver.willPick(join(folder, 'eeg'));
  await driver.button('Change…').click();
  await expect(page.getByText(join(folder, 'eeg.cfa'), { exact: true })).toBeVisible();
  await driver.pack();
  await expect(page.getByText(ALL_MATCHED)).toBeVisible();
  expect(existsSync(join(folder, 'eeg.cfa'))).toBe(true);
});
