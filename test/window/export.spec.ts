import { execFileSync } from 'node:child_process';
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { coldframe } from '../support/cli.js';
import { expect, packedElsewhere, test } from './fixtures.js';

test('what a glob finds is exported, and nothing else', async ({ driver, folder, lab }) => {
  const { page } = driver;
  await driver.open(packedElsewhere(join(lab, 'genomes')));
  await page.getByRole('searchbox').fill('*strain-0[12].*');
  await driver.settle();
  await page.locator('[role=rowgroup] [data-name]').first().click();
  await expect(page.getByText(/2 files.* selected/)).toBeVisible();

  const output = join(folder, 'strains.zip');
  await driver.willPick(output);
  await driver.button('Export…').click();
  await driver.button('Save as…').click();
  await expect(page.getByText('2 files exported.')).toBeVisible();

  execFileSync('unzip', ['-q', output, '-d', join(folder, 'received')]);
  const names = readdirSync(join(folder, 'received/genomes'));
  expect(names).toEqual(['synthetic-strain-01.fasta', 'synthetic-strain-02.fasta']);
  for (const name of names) {
    const [received, original] = [join(folder, 'received'), lab].map((root) =>
      readFileSync(join(root, 'genomes', name), 'latin1'),
    );
    expect(received === original).toBe(true);
  }
});

test('the export of an encrypted archive gets a passphrase of its own', async ({
  driver,
  folder,
  lab,
}) => {
  const { page } = driver;
  const [archive, output] = [join(folder, 'lab.cfa'), join(folder, 'guest.cfa')];
  const flagsFor = (passphrase: string) => {
    writeFileSync(join(folder, 'passphrase'), passphrase);
    return ['--passphrase-file', join(folder, 'passphrase')];
  };
  coldframe(['pack', join(lab, 'README.txt'), '-o', archive, ...flagsFor('for the lab')]);
  await driver.open(archive);
  await page.getByLabel('Passphrase').fill('for the lab');
  await page.keyboard.press('Enter');
  await driver.button('Export…').click();
  await expect(page.getByLabel('Encryption', { exact: true })).toHaveValue('same');
  await page.getByLabel('A zip file').check();
  await expect(page.getByText('This export is not encrypted.')).toBeVisible();

  await page.getByLabel('A new archive').check();
  await page.getByLabel('Encryption', { exact: true }).selectOption('new');
  await expect(driver.button('Save as…')).toBeDisabled();
  for (const label of ['Passphrase', 'The same again'])
    await page.getByLabel(label, { exact: true }).fill('for the guest');
  await driver.willPick(output);
  await driver.button('Save as…').click();
  await expect(page.getByText('1 file exported.')).toBeVisible();
  const statusWith = (passphrase: string) =>
    coldframe(['verify', output, ...flagsFor(passphrase)]).status;
  expect([statusWith('for the lab'), statusWith('for the guest')]).toEqual([1, 0]);
});
