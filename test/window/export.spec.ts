import { execFileSync } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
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
