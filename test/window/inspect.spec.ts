import { readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Driver } from './driver.js';
import { ALL_MATCHED, expect, RECORDING, test } from './fixtures.js';

const pane = ({ page }: Driver, side: string) => page.locator(`[data-side=${side}]`);
const proof = ({ page }: Driver) => page.locator('[data-proof]');
const position = ({ page }: Driver) => page.locator('[data-position]');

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
  await expect(pane(driver, 'difference')).toContainText('none in view');
}

async function readAgain(driver: Driver, report: string) {
  await driver.button('Read again').click();
  await expect(proof(driver)).toContainText(report);
  await driver.settle();
}

test('EEG, from the folder to a changed sample', async ({ driver, lab }) => {
  await packAndInspect(driver, join(lab, 'eeg'), '256 Hz', RECORDING);
  expect(await redSpot(driver, 'difference')).toBeNull();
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
});

test('CT, from the folder to a changed voxel', async ({ driver, lab }) => {
  await packAndInspect(driver, join(lab, 'ct'), '16-bit', 'ct');
  expect(await redSpot(driver, 'difference')).toBeNull();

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
  await readAgain(driver, 'differs from the archive in 1 base (1 byte)');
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
  await expect(pane(driver, 'restored')).toBeVisible();

  await driver.willPick(join(lab, 'moved'));
  await driver.button('Locate the original…').click();
  await expect(proof(driver)).toContainText('The first is at byte 70.');
  await expect(pane(driver, 'original').getByRole('heading')).toContainText(join(lab, 'moved'));

  rmSync(`${eeg}.cfa`);
  await driver.button('Read again').click();
  await expect(driver.page.getByText('This file cannot be shown')).toBeVisible();
});
