import { randomBytes } from 'node:crypto';
import {
  existsSync,
  mkdirSync,
  readFileSync,
  rmSync,
  statfsSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { discs } from '../golden/samples.js';
import { bytesOf, joined, nrrdHeader } from '../support/format-files.js';
import { drop } from './drop.js';
import {
  ALL_MATCHED,
  expect,
  packedElsewhere,
  RECORDING,
  test,
  writeEndlessFile,
} from './fixtures.js';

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

test('a layout is set in fields, for one file or where none was inferred', async ({
  driver,
  folder,
}) => {
  const { page } = driver;
  const wave = Int16Array.from(
    { length: 240_000 },
    (_, at) => 900 * (at % 6) + 300 * Math.sin(at / 500 + (at % 6)) + ((at * at) % 7),
  );
  mkdirSync(join(folder, 'spikes'));
  for (const name of ['other.bin', 'probe.bin']) writeFileSync(join(folder, 'spikes', name), wave);
  writeFileSync(join(folder, 'spikes', 'static.dat'), randomBytes(8192));
  await driver.plan(join(folder, 'spikes'));
  const headerless = page.getByRole('region', { name: 'Files without a header' });
  await expect(headerless).toContainText('No layout could be inferred');
  await driver.button('Layout of spikes/static.dat').click();
  await page.getByLabel('The file holds').selectOption('image');
  await page.getByLabel('Width (pixels)').fill('64');
  await page.getByLabel('Height (pixels)').fill('32');
  await driver.button('Use this layout').click();
  await expect(page.getByRole('region', { name: 'Volumes' })).toContainText('64 × 32');

  await headerless.getByRole('button', { name: 'Files…' }).click();
  await driver.button('Layout of spikes/probe.bin').click();
  await expect(page.getByLabel('This file only')).toBeChecked();
  await page.getByLabel('Channels', { exact: true }).fill('12');
  await page.getByLabel('Sampling rate (Hz)').fill('1000');
  await page.keyboard.press('Enter');
  await expect(page.getByRole('dialog')).toContainText(/other\.bin.* 6 channels.*probe.* 12 chan/);
  await driver.button('Close').click();
  await expect(headerless).toContainText('1 file with another layout');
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
  await expect(choices).toContainText('or else keeps it as it is');
  await choices.getByLabel('Keep only the content').check();
  await driver.pack();
  await expect(driver.row('synthetic-strain-01.fasta')).toContainText('Content matched');
  await expect(driver.page.getByRole('region', { name: 'Verdict' })).toContainText(
    '1 gzip by content only',
  );
});

test('unwrapping is timed, and can be turned off', async ({ driver, lab }) => {
  const folder = join(lab, 'scans');
  mkdirSync(folder);
  const header = nrrdHeader({ encoding: 'gzip', sizes: '64 64 16' });
  writeFileSync(
    join(folder, 'a.nrrd'),
    joined(header, gzipSync(bytesOf(Int16Array.from(discs(64, 16, 8))))),
  );
  await driver.plan(folder);
  const choices = driver.page.getByRole('region', { name: 'Compressed files' });
  await expect(choices.getByRole('cell', { name: /\d s$/ })).toHaveCount(4);
  await choices.getByLabel('Leave compressed data as it is').check();
  await driver.pack();
  await expect(driver.row('a.nrrd')).toContainText('Identical');
  await expect(driver.row('a.nrrd').getByText('Volume')).toHaveCount(1);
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

test('sources can be added by a drop and taken out, and a drop replaces no plan unasked', async ({
  driver,
  lab,
}) => {
  const { page } = driver;
  const [eeg, ct] = [join(lab, 'eeg'), join(lab, 'ct')];
  await driver.plan(eeg);
  await drop(driver, packedElsewhere(ct));
  await driver.button('Cancel').click();
  await drop(driver, lab);
  await driver.button('Continue').click();
  await expect(page.getByRole('region', { name: 'Sources' })).toContainText('Already part of lab');
  await expect(page.getByText(`${lab}.cfa`, { exact: true })).toBeVisible();

  await driver.saveAs(join(eeg, 'inside.cfa'));
  await expect(page.getByText('The archive lies inside lab.')).toBeVisible();
  await driver.button(`Take ${lab} out of this plan`).click();
  await expect(page.getByText('The archive lies inside eeg.')).toBeVisible();
  await expect(driver.button('Pack 2 files')).toBeEnabled();

  await drop(driver, ct);
  await page.getByLabel('Start a new plan').check();
  await driver.button('Continue').click();
  await expect(page.getByRole('heading', { level: 1 })).toHaveText('Plan the archive of ct');
});

test('Leave out says what it matched, and the press that leaves its field packs', async ({
  driver,
  lab,
}) => {
  const { page } = driver;
  await driver.plan(join(lab, 'eeg'));
  await page.getByText('Advanced').click();
  const field = page.getByLabel('Leave out');
  await field.fill('*-02.edf; *.bak');
  await field.press('Enter');
  await expect(page.locator('main')).toContainText(/1 matching \*-02\.edf.*Nothing matches.*\.bak/);
  await driver.settle();

  await field.fill('*-01.edf');
  await driver.button('Pack 1 file').click({ delay: 30 });
  await driver.reach('archive');
  await expect(driver.row('synthetic-rest-02.edf')).toContainText('waveform');
});

test('a file to be replaced does not hide a full disk', async ({ driver, folder, lab }) => {
  const { page } = driver;
  await driver.plan(writeEndlessFile(join(folder, 'large')));
  await page.getByLabel('Mode for other files').selectOption('store');
  await driver.saveAs(packedElsewhere(join(lab, 'eeg')));
  const { bavail, bsize } = statfsSync(folder);
  test.skip(bavail * bsize > 2 ** 39, 'This disk has room for it.');
  await expect(page.getByText('It may not fit.')).toBeVisible();
  await expect(page.getByText('Packing replaces it for good.')).toBeVisible();
});

test('a missing GPU is mentioned only when one is asked for', async ({ driver, lab }) => {
  const { page } = driver;
  await driver.plan(join(lab, 'eeg'));
  await expect(page.locator('footer')).toContainText('Using the CPU');
  const status = await page.locator('footer').innerText();
  test.skip(status.includes('is available'), 'This machine has a GPU.');
  expect(status).not.toMatch(/GPU|NVIDIA|CUDA/);
  await page.getByText('Advanced').click();
  await page.getByLabel('Device').selectOption('cuda');
  await expect(page.getByText('No GPU can be used:')).toBeVisible();
});
