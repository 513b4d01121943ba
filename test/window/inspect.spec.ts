import { execFileSync } from 'node:child_process';
import { mkdirSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { discs } from '../golden/samples.js';
import {
  bytesOf,
  joined,
  niftiHeader,
  patched,
  ramp,
  smallEdf,
  tiffFile,
  tiffPage,
} from '../support/format-files.js';
import type { Driver } from './driver.js';
import { ALL_MATCHED, expect, RECORDING, test } from './fixtures.js';

const pane = ({ page }: Driver, side: string) => page.locator(`[data-side=${side}]`);
const proof = ({ page }: Driver) => page.locator('[data-proof]');
const verdict = ({ page }: Driver) => page.locator('[data-verdict]');
const position = ({ page }: Driver) => page.locator('[data-position]');

function writeTree(folder: string, files: Record<string, string | Buffer>) {
  mkdirSync(folder, { recursive: true });
  for (const [name, bytes] of Object.entries(files)) writeFileSync(join(folder, name), bytes);
  return folder;
}

function edit(path: string, change: (bytes: Buffer) => void) {
  const bytes = readFileSync(path);
  change(bytes);
  writeFileSync(path, bytes);
}

/** The middle of what is drawn in red, in fractions of the canvas; null if nothing is. */
function redSpot(driver: Driver, side: string) {
  return pane(driver, side)
    .locator('canvas')
    .evaluate((canvas: HTMLCanvasElement) => {
      const { data, width, height } = canvas
        .getContext('2d')!
        .getImageData(0, 0, canvas.width, canvas.height);
      let [x, y, pixels] = [0, 0, 0];
      for (let at = 0; at < width * height; at++) {
        if (data[4 * at]! - data[4 * at + 2]! < 80) continue;
        x += at % width;
        y += Math.floor(at / width);
        pixels++;
      }
      return pixels > 0 ? { x: x / pixels / width, y: y / pixels / height } : null;
    });
}

async function packAndInspect(driver: Driver, source: string, facts: string, row: string) {
  await driver.plan(source);
  await expect(driver.page.getByText(facts)).toBeVisible();
  await driver.pack();
  await expect(driver.page.getByText(ALL_MATCHED)).toBeVisible();
  await driver.inspect(row);
  await expect(proof(driver)).toContainText('Identical.');
  await expect(verdict(driver)).toHaveText('no difference in view');
  await expect(pane(driver, 'difference')).toHaveCount(0);
}

async function readAgain(driver: Driver, report: string) {
  await driver.button('Read again').click();
  await expect(proof(driver)).toContainText(report);
  await driver.settle();
}

test('EEG, from the folder to a changed sample', async ({ driver, lab }) => {
  await packAndInspect(driver, join(lab, 'eeg'), '256 Hz', RECORDING);
  expect(await redSpot(driver, 'restored')).toBeNull();
  await expect(driver.page.locator('.lane').first()).toContainText(/Fp1.*[uµ]V/);

  const [channel, second, sample] = [17, 100, 64];
  let name = '';
  edit(join(lab, 'eeg', RECORDING), (edf) => {
    const field = (offset: number, length: number) =>
      edf.toString('latin1', offset, offset + length);
    const [headerBytes, records] = [Number(field(184, 8)), Number(field(236, 8))];
    name = field(256 + 16 * channel, 16).trim();
    const recordBytes = (edf.length - headerBytes) / records;
    edf[headerBytes + second * recordBytes + 2 * (256 * channel + sample)]! ^= 1;
  });
  await readAgain(driver, 'differs from the archive in 1 sample (1 byte)');
  await expect(proof(driver)).toContainText(`in channel ${name} at 100.25 s`);
  await expect(position(driver)).toContainText('97.75 s to 102.75 s');
  await expect(driver.page.locator('.lane.bad')).toHaveText(new RegExp(`^${name}`));
  expect((await redSpot(driver, 'difference'))?.x).toBeCloseTo(0.5, 1);

  await driver.button('Whole recording').click();
  await driver.settle();
  expect((await redSpot(driver, 'restored'))?.x).toBeCloseTo(100.25 / 180, 1);

  await driver.button('Back to the archive').click();
  await expect(driver.row(RECORDING)).toContainText('Original differs');
  await expect(driver.page.getByText(ALL_MATCHED)).toHaveCount(0);
});

test('CT, from the folder to a changed voxel', async ({ driver, lab }) => {
  await packAndInspect(driver, join(lab, 'ct'), '16-bit', 'ct');
  expect(await redSpot(driver, 'restored')).toBeNull();

  const [x, y] = [5, 9];
  edit(join(lab, 'ct', 'synthetic-chest-07.dcm'), (dicom) => {
    const pixels = dicom.lastIndexOf(Buffer.from('e07f10004f57', 'hex')) + 12;
    const side = Math.sqrt((dicom.length - pixels) / 2);
    dicom.writeUInt16LE(1024 + 3000, pixels + 2 * (y * side + x));
  });
  await readAgain(driver, 'differs from the archive in 1 voxel');
  await expect(proof(driver)).toContainText(`at x ${x}, y ${y}`);
  await expect(driver.page.getByText('synthetic-chest-07.dcm')).toBeVisible();
  await expect(pane(driver, 'original')).toContainText('3,000 HU');
  // The corner of a scan is air.
  await expect(pane(driver, 'restored')).toContainText(/-(9\d\d|1,0\d\d) HU/);
  const spot = await redSpot(driver, 'difference');
  expect(spot!.x).toBeLessThan(0.1);
  expect(spot!.y).toBeLessThan(0.4);

  await driver.button('Hex').click();
  await expect(pane(driver, 'original').locator('mark').first()).toBeVisible();
  await driver.button('Slices').click();

  await driver.button('Next slice').click();
  await expect(pane(driver, 'difference')).toContainText('none in view');
});

test('genomes, from the folder to a changed base', async ({ driver, lab }) => {
  const strain = 'synthetic-strain-04.fasta';
  await packAndInspect(driver, join(lab, 'genomes'), 'FASTA', strain);
  await expect(driver.page.getByText(/Shared with .*: 9\d/)).toBeVisible();

  let base = '';
  edit(join(lab, 'genomes', strain), (fasta) => {
    const at = fasta.indexOf('\n', fasta.indexOf('>plasmid')) + 1 + 200 * 81 + 7;
    base = fasta.toString('latin1', at, at + 1);
    fasta.write('N', at);
  });
  await readAgain(driver, 'differs from the archive in 1 base.');
  await expect(proof(driver)).toContainText('in record 2 at base 16,008');
  await expect(driver.page.getByRole('option', { selected: true })).toContainText('plasmid');
  await expect(pane(driver, 'original').locator('mark')).toHaveText('N');
  await expect(pane(driver, 'restored').locator('mark')).toHaveText(base);
});

test('a changed header is shown in hex, and a lost original is never stood in for', async ({
  driver,
  lab,
}) => {
  const eeg = join(lab, 'eeg');
  await packAndInspect(driver, eeg, '256 Hz', RECORDING);
  edit(join(eeg, RECORDING), (edf) => edf.write('#', 70));
  await readAgain(driver, 'The first is at byte 70.');
  await expect(pane(driver, 'original').locator('mark')).toHaveText(['23', '#']);

  renameSync(eeg, join(lab, 'moved'));
  await readAgain(driver, 'Only the stored hash was checked');
  await expect(driver.page.locator('[data-side]')).toHaveCount(1);
  await expect(driver.page.locator('[data-problem]')).toContainText('is gone');

  mkdirSync(join(lab, 'elsewhere'));
  await driver.willPick(join(lab, 'elsewhere'));
  await driver.button('Locate the original…').click();
  await expect(driver.page.getByText('The original is not there.')).toBeVisible();
  await driver.willPick(join(lab, 'moved'));
  await driver.button('Locate the original…').click();
  await expect(proof(driver)).toContainText('The first is at byte 70.');
  await expect(pane(driver, 'original').getByRole('heading')).toContainText(join(lab, 'moved'));

  rmSync(`${eeg}.cfa`);
  await driver.button('Read again').click();
  await expect(driver.page.getByText('This file cannot be shown')).toBeVisible();
});

async function type(driver: Driver, field: string, text: string) {
  await driver.page.getByLabel(field, { exact: true }).fill(text);
  await driver.page.keyboard.press('Enter');
  await driver.settle();
}

async function press(driver: Driver, ...keys: string[]) {
  for (const key of keys) await driver.page.keyboard.press(key);
  await driver.settle();
}

test('traces have values, events and a clock, keep their place, and own up to a change', async ({
  driver,
  folder,
}) => {
  const header = 'rec 1 100 6000 13:59:30 24/12/2001\nrec.dat 32 1/mV 32 0 0 0 0 I\n';
  const samples = Int32Array.from(ramp(6000, (index) => 123_456_789 + index));
  const beats = bytesOf(Uint16Array.of((1 << 10) | 1000, (5 << 10) | 1000, 0));
  const ecg = writeTree(join(folder, 'ecg'), {
    'rec.hea': header,
    'rec.dat': bytesOf(samples),
    'rec.atr': beats,
  });
  await packAndInspect(driver, ecg, '100 Hz', 'rec.dat');
  const value = (side: string) => pane(driver, side).locator('[data-value]');

  await press(driver, 'ArrowRight');
  await expect(position(driver)).toContainText('5 s to 10 s');
  await driver.button(/^Events/).click();
  await driver.page.getByRole('option', { name: 'V' }).click();
  await expect(position(driver)).toContainText('17.5 s to 22.5 s');
  await driver.button('Clock').click();
  await type(driver, 'Go to', '14:00:10');
  await expect(position(driver)).toContainText('2001-12-24 14:00:07.5 to 14:00:12.5');
  await expect(value('restored')).toHaveText('123,460,789 mV');

  await driver.button('Hex').click();
  await expect(pane(driver, 'restored').locator('.sought').first()).toHaveText('b5');
  await driver.button('Traces').click();
  for (const index of [100, 5000]) samples[index]!++;
  writeFileSync(join(ecg, 'rec.dat'), bytesOf(samples));
  await expect(proof(driver)).toContainText('The original has changed since it was compared.');
  await readAgain(driver, 'in 2 samples');
  await expect(position(driver)).toContainText('14:00:07.5');

  await press(driver, 'n');
  await expect(driver.page.locator('[data-differences]')).toHaveText('Difference 2 of 2');
  await expect(value('original')).toHaveText('123,461,790 mV');
  await expect(value('difference')).toHaveText('1 mV');
  await press(driver, 'p');
  await expect(value('restored')).toHaveText('123,456,889 mV');

  for (const index of [100, 5000]) samples[index]!--;
  writeTree(ecg, { 'rec.dat': bytesOf(samples), 'rec.hea': header.replace('1/mV', '2/mV') });
  await readAgain(driver, 'A file that describes the samples is not the same');
  await expect(driver.page.getByLabel('What differs')).toContainText('scale of channel I is 0.5');
  await expect(verdict(driver)).toHaveText('marked in red');
});

test('slices have three planes and volumes, and a large one hides no changed pixel', async ({
  driver,
  folder,
}) => {
  const matrix = [2, 0, 0, 10, 0, 3, 0, 20, 0, 0, 4, 30];
  const scan = joined(
    niftiHeader({ sizes: [8, 6, 4, 3], matrix }),
    bytesOf(Int16Array.from(ramp(576))),
  );
  const large = tiffFile(bytesOf(new Uint16Array(2560 * 2200).fill(7)), [
    tiffPage(16, { 256: [2560], 257: [2200] }),
  ]);
  const images = writeTree(join(folder, 'images'), { 'scan.nii': scan, 'large.tif': large });
  await packAndInspect(driver, images, 'NIfTI-1', 'scan.nii');
  const value = (side: string) => pane(driver, side).locator('[data-value]');

  await driver.page.mouse.move(0, 0);
  await press(driver, '.', 'PageDown', 'ArrowRight', '2');
  await expect(driver.button('Coronal')).toHaveAttribute('aria-pressed', 'true');
  await expect(position(driver)).toHaveText(['Slice 4 of 6', 'Volume 2 of 3']);
  await expect(value('restored')).toHaveText(String(192 + 3 * 48 + 2 * 8 + 2));
  await expect(driver.page.locator('[data-millimetres]')).toHaveText('R 14.0, A 26.0, S 42.0 mm');
  await expect(driver.page.locator('[data-about]')).toContainText('2 × 4 mm');

  await press(driver, 'Escape');
  writeFileSync(
    join(images, 'large.tif'),
    patched(large, 16 + 2 * (1001 * 2560 + 1501), [0x8f, 0x13]),
  );
  await driver.inspect('large.tif');
  await driver.page.mouse.move(0, 0);
  await expect(proof(driver)).toContainText('at x 1501, y 1001');
  await expect(verdict(driver)).toHaveText('marked in red');
  await expect(value('difference')).toHaveText('5,000');
  await press(driver, '+', '+', '+');
  await expect(driver.page.locator('[data-about]')).not.toContainText('shown at');
  expect(await redSpot(driver, 'difference')).toEqual({
    x: expect.closeTo(0.5, 1),
    y: expect.closeTo(0.5, 1),
  });
});

test('hex opens on the file of the slice in view', async ({ driver, lab }) => {
  await packAndInspect(driver, join(lab, 'ct'), '16-bit', 'ct');
  await press(driver, 'Home', 'PageDown');
  const [name] = (await driver.page.locator('[data-about]').innerText()).split(' ');
  await driver.button('Hex').click();
  await expect(driver.page.getByLabel('File', { exact: true })).toHaveValue(`ct/${name}`);
  await driver.button('Slices').click();
  await expect(position(driver)).toContainText('Slice 2 of');
});

test('bases are coloured and searched, and a changed header is no changed base', async ({
  driver,
  folder,
}) => {
  const text = `>one\n${'AC'.repeat(5000)}\n>two of phage\n${'A'.repeat(9000)}GAATTC\n`;
  const genomes = writeTree(join(folder, 'genomes'), { 'a.fa': text });
  await packAndInspect(driver, genomes, 'FASTA', 'a.fa');
  const sought = pane(driver, 'restored').locator('.sought');
  const colourOf = (base: string) =>
    driver.page
      .locator(`.base-${base}`)
      .first()
      .evaluate((span) => getComputedStyle(span).color);
  expect(await colourOf('a')).not.toBe(await colourOf('c'));

  await type(driver, 'Find bases', 'gaattc');
  expect((await sought.allInnerTexts()).join('')).toBe('GAATTC');
  await type(driver, 'Go to', 'one:5k');
  await expect(sought).toHaveText('C');
  await type(driver, 'Search the records', 'PHAGE');
  await expect(driver.page.getByRole('option', { selected: true })).toContainText('two');
  await expect(driver.page.getByRole('option')).toHaveCount(1);

  writeFileSync(join(genomes, 'a.fa'), text.replace('one', 'one v2'));
  await readAgain(driver, 'but not in its bases');
  await expect(driver.page.getByLabel('What differs')).toContainText('header of one is “one v2”');
  writeFileSync(join(genomes, 'a.fa'), `${text}GG\n`);
  await readAgain(driver, 'in 2 bases');
  await press(driver, 'End');
  await expect(pane(driver, 'original').locator('mark')).toHaveText('GG');
});

test('a picture says when it draws only one of its samples', async ({ driver, folder }) => {
  const pairs = tiffFile(bytesOf(Uint16Array.from(ramp(24))), [tiffPage(16, { 277: [2] })]);
  const images = writeTree(join(folder, 'images'), { 'pairs.tif': pairs });
  await packAndInspect(driver, images, 'TIFF', 'pairs.tif');
  await expect(driver.page.locator('[data-about]')).toContainText('first of a pixel’s 2 samples');
  await driver.page.mouse.move(0, 0);
  await press(driver, 'ArrowRight');
  await expect(pane(driver, 'restored').locator('[data-value]')).toHaveText('14, 15');
});

test('the members of a container are listed, and the chosen one is shown', async ({
  driver,
  folder,
}) => {
  const voxels = bytesOf(Int16Array.from(discs(64, 16, 8)));
  const scan = joined(niftiHeader({ sizes: [64, 64, 16] }), voxels);
  const members = writeTree(join(folder, 'members'), { 'ct.nii': scan, 'eeg.edf': smallEdf() });
  const study = writeTree(join(folder, 'study'), {});
  execFileSync('tar', ['-cf', join(study, 'visit.tar'), '-C', members, 'ct.nii', 'eeg.edf']);
  await packAndInspect(driver, study, '2 files: NIfTI', 'visit.tar');
  await expect(position(driver)).toContainText('of 16');
  const choice = driver.page.getByLabel('Array or file to show');
  await expect(choice.locator('option')).toHaveText([/ct\.nii/, /eeg\.edf/]);
  await choice.selectOption({ index: 1 });
  await expect(driver.page.locator('.lane').first()).toBeVisible();
  await expect(verdict(driver)).toHaveText('no difference in view');
});

test('reads are shown with their qualities, page by page', async ({ driver, folder }) => {
  const reads = ramp(300).map(
    (at) => `@read${at}\n${'GATTACA'.repeat(40)}\n+\n${'IIFF:,#'.repeat(40)}\n`,
  );
  const study = writeTree(join(folder, 'study'), { 'run.fastq': reads.join('') });
  await packAndInspect(driver, study, 'FASTQ', 'run.fastq');
  for (const side of ['original', 'restored'])
    await expect(pane(driver, side)).toContainText(/read0\s+GATTACA.*IIFF:,#.*read1/);
  await driver.page.keyboard.press('ArrowDown');
  await expect(position(driver)).toContainText(`Offset ${reads[0]!.length} of`);
  await driver.page.keyboard.press('End');
  await expect(pane(driver, 'restored')).toContainText('read299');

  edit(join(study, 'run.fastq'), (bytes) => bytes.write('5', bytes.length - 2));
  await readAgain(driver, '1 byte');
  await driver.page.getByText('Reads', { exact: true }).click();
  await expect(verdict(driver)).toHaveText('marked in red');
  for (let page = 0; page < 12; page++) await driver.button('Later bases').click();
  await expect(pane(driver, 'original').locator('mark')).toHaveText('5');
});
