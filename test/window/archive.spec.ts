import {
  appendFileSync,
  copyFileSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  rmSync,
  truncateSync,
  utimesSync,
  writeFileSync,
} from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { coldframe } from '../support/cli.js';
import { writeTree } from '../support/files.js';
import { Driver } from './driver.js';
import { ALL_MATCHED, expect, packedElsewhere, RECORDING, test } from './fixtures.js';

const UNCHECKED = 'This copy has not been checked here yet.';

const verdict = ({ page }: Driver) => page.getByRole('region', { name: 'Verdict' });
const paths = ({ page }: Driver) => page.locator('[role=rowgroup] [data-name]');

function contentsOf(folder: string) {
  return readdirSync(folder).map((name) => [
    name,
    readFileSync(join(folder, name)).toString('base64'),
  ]);
}

function damageMiddle(archive: string) {
  const bytes = readFileSync(archive);
  writeFileSync(archive, bytes.fill(0, bytes.length >> 2, (bytes.length >> 2) + 2000));
}

async function restoreInto(driver: Driver, target: string, what = 'Everything') {
  mkdirSync(target);
  await driver.willPick(target);
  await driver.button('Restore…').click();
  await driver.page.getByLabel(what).check();
  await driver.button('Choose a folder…').click();
}

test('the table groups, sorts, filters and explains; files come back', async ({
  driver,
  folder,
  lab,
}) => {
  const { page } = driver;
  await driver.plan(lab);
  await driver.pack();
  await expect(paths(driver)).toHaveCount(14);
  await expect(driver.row('genomes')).toContainText(/6 files.*Folder.*grammar.*MB.*×.*Identical/);
  await driver.row('README.txt').click();
  await driver.button('Original').click();
  await expect(paths(driver).nth(2)).toHaveText(/^DICOM series, \d+ slices$/);
  await expect(page.getByRole('row', { selected: true })).toContainText('README.txt');
  await driver.row('DICOM series').locator('.twisty').click();
  await expect(paths(driver).nth(3)).toHaveText(/^synthetic-chest-\d+\.dcm$/);

  await page.getByLabel('Filter by kind').selectOption('Recordings');
  await expect(paths(driver)).toHaveCount(4);
  await page.getByRole('searchbox').fill('REST-01');
  await expect(paths(driver)).toHaveText(['lab', 'eeg', RECORDING]);
  await expect(driver.row(RECORDING)).toContainText(/waveform.*MB.*×.*s.*s.*Identical/);
  await driver.row(RECORDING).click();
  await expect(page.getByRole('region', { name: 'Selected row' })).toContainText(
    /[0-9a-f]{64}.*Why waveform.*zstd.*frames/,
  );

  await restoreInto(driver, join(folder, 'one'), 'The selection');
  await expect(page.getByText('1 file restored and matched.')).toBeVisible();
  expect(readdirSync(join(folder, 'one'), { recursive: true })).toEqual([
    'lab',
    'lab/eeg',
    `lab/eeg/${RECORDING}`,
  ]);

  await restoreInto(driver, join(folder, 'all'));
  await expect(page.getByText(/\d\d files restored and matched/)).toBeVisible();
  for (const kind of ['eeg', 'ct', 'genomes']) {
    expect(contentsOf(join(folder, 'all', 'lab', kind))).toEqual(contentsOf(join(lab, kind)));
  }
});

test('Restore starts from the selection, and shows what it would replace', async ({
  driver,
  lab,
}) => {
  const { page } = driver;
  await driver.open(packedElsewhere(lab));
  const [recording, readme] = [join(lab, 'eeg', RECORDING), join(lab, 'README.txt')];
  const packed = readFileSync(recording);
  for (const path of [recording, readme]) writeFileSync(path, 'edited');

  await driver.willPick(join(lab, 'eeg'));
  await driver.button('Compare…').click();
  await expect(page.getByText('The folder differs from the archive.')).toBeVisible();
  await driver.row('2 files').click();
  await driver.willPick(lab);
  async function restoreSelection() {
    await driver.button('Restore…').click();
    await driver.button('Choose a folder…').click();
    await expect(page.getByRole('dialog').getByRole('listitem')).toHaveText([
      `lab/eeg/${RECORDING}`,
    ]);
  }
  await restoreSelection();
  await driver.button('Restore the rest').click();
  await expect(page.locator('main')).toContainText(/1 file restored and matched.*1 left alone/);
  await expect(page.getByRole('alert')).toHaveCount(0);

  await restoreSelection();
  await page.getByLabel('Replace them').check();
  await driver.button('Replace 1 file').click();
  await expect(page.locator('main')).toContainText(`1 replaced: lab/eeg/${RECORDING}`);
  expect(readFileSync(recording).equals(packed)).toBe(true);
  expect(readFileSync(readme, 'utf8')).toBe('edited');

  await driver.willPick(join(lab, 'eeg'));
  await driver.button('Compare…').click();
  await expect(page.getByText(/^Compared 2 of the archive’s \d\d files/)).toBeVisible();
});

test('a long list is read to its end and saved, and a gzip shows both its hashes', async ({
  driver,
  folder,
}) => {
  const { page } = driver;
  const names = Array.from({ length: 250 }, (_, number) => `sub-02/run-${number}`);
  const files = Object.fromEntries(names.map((name) => [name, name]));
  const study = writeTree(join(folder, 'study'), { ...files, 'a.fa.gz': gzipSync('>one\nACGT\n') });
  await driver.open(packedElsewhere(study, '--gzip', 'content'));
  await driver.resize(1024, 700);
  await driver.row('a.fa').click();
  await expect(page.locator('[data-hash]')).toHaveCount(2);
  await expect(page.locator('[data-hash]').last()).toBeInViewport({ ratio: 1 });

  await driver.row('sub-02').click();
  await driver.button('Remove…').click();
  const list = page.getByRole('group', { name: 'files to erase' });
  await expect(list.getByRole('listitem').nth(2)).toHaveText('study/sub-02/run-2');
  await list.press('End');
  await expect(list.getByText('study/sub-02/run-249')).toBeInViewport();
  await driver.willPick(join(folder, 'erased'));
  await driver.button('Save list…').first().click();
  await expect(page.getByText('Saved as erased.txt.')).toBeVisible();
  const saved = readFileSync(join(folder, 'erased.txt'), 'utf8');
  expect(saved).toBe(names.map((name) => `study/${name}\n`).join(''));

  await driver.button('Erase 250 files and 1 folder').click();
  await expect(paths(driver)).toHaveText(['study', 'a.fa']);
});

test('an archive opens from the command line, and only a checked copy is called safe', async ({
  folder,
  lab,
}) => {
  const archive = packedElsewhere(join(lab, 'eeg'));
  const userData = join(folder, 'user-data');
  const first = await Driver.launch(userData, archive);
  await expect(verdict(first)).toContainText(UNCHECKED);
  await expect(first.row(RECORDING)).toContainText(/×[\d.]+ m?s\s*Not checked/);
  await first.row(RECORDING).click();
  await expect(first.page.getByRole('region', { name: 'Selected row' })).toContainText(
    /Why waveform.*Scores.*zstd/,
  );
  await first.button('Verify').click();
  await expect(verdict(first)).toContainText(ALL_MATCHED);
  await first.quit();

  const second = await Driver.launch(userData);
  await second.button(/^eeg\.cfa/).click();
  await expect(verdict(second)).toContainText(ALL_MATCHED);
  copyFileSync(archive, join(folder, 'copy.cfa'));
  await second.open(join(folder, 'copy.cfa'));
  await expect(verdict(second)).toContainText(UNCHECKED);
  await second.quit();
});

test('compare, add, an earlier commit, and remove', async ({ driver, folder, lab }) => {
  const { page } = driver;
  const genomes = join(lab, 'genomes');
  await driver.plan(genomes);
  await driver.pack();
  appendFileSync(join(genomes, 'synthetic-strain-01.fasta'), 'ACGT\n');
  rmSync(join(genomes, 'synthetic-strain-02.fasta'));
  writeFileSync(join(genomes, 'notes.txt'), 'Sequenced twice.');
  await driver.willPick(genomes);
  await driver.button('Compare…').click();
  await expect(page.locator('main')).toContainText(
    /1 changed: \S+01\.fasta.*1 missing.*02\.fasta.*1 new.*notes\.txt/,
  );

  await expect(driver.row('strain-01')).toContainText('Original differs');

  await driver.button('Add…').click();
  await page.getByLabel('Take files that have changed').check();
  await driver.button('Add 6 files').click();
  await expect(page.getByText('2 files added.')).toBeVisible();
  await expect(verdict(driver)).toContainText(/7 files.*Every file was restored/);

  await page.getByRole('combobox', { name: 'Commit' }).selectOption('1');
  await expect(verdict(driver)).toContainText('6 files');
  await expect(driver.button('Add…')).toBeDisabled();
  const recent = await page.evaluate(`coldframe.request('recent')`);
  expect(recent).toMatchObject({ value: [{ files: 7 }] });
  await page.getByRole('combobox', { name: 'Commit' }).selectOption('2');

  await driver.row('notes.txt').click();
  await driver.row('strain-01').click({ modifiers: ['Control'] });
  await driver.button('Remove…').click();
  await expect(driver.button('Erase 2 files')).toBeEnabled();
  // The desktop opens an archive under the dialog, whose rows would then mean other files.
  await driver.app.evaluate(
    ({ app }, archive) => app.emit('second-instance', {}, [], '', [archive]),
    `${genomes}.cfa`,
  );
  await expect(page.getByRole('dialog')).toBeHidden();

  await driver.row('notes.txt').click();
  await driver.row('strain-01').click({ modifiers: ['Control'] });
  await driver.button('Remove…').click();
  await driver.button('Erase 2 files').click();
  await expect(verdict(driver)).toContainText(/5 files.*Every file was restored/);
  // Of the last commit, and of this copy.
  expect(readdirSync(join(folder, 'user-data', 'records'))).toHaveLength(2);
});

test('a damaged archive names its losses, and gives back the rest', async ({
  driver,
  folder,
  lab,
}) => {
  const archive = packedElsewhere(join(lab, 'eeg'), '--parity', '0');
  damageMiddle(archive);
  await driver.open(archive);
  await driver.button('Verify').click();
  await expect(driver.page.getByRole('alert')).toContainText(
    /This archive is damaged.*1 cannot be restored: eeg\/synthetic/,
  );
  await expect(verdict(driver)).toContainText('1 file cannot be restored.');
  await expect(driver.page.getByRole('alert')).toContainText('It has no repair data');
  await expect(driver.button('Repair…')).toHaveCount(0);
  await expect(driver.row('Damaged')).toHaveText([/^eeg/, /^synthetic/]);

  await restoreInto(driver, join(folder, 'out'));
  await expect(driver.page.getByText('1 file could not be restored.')).toBeVisible();
  const restored = contentsOf(join(folder, 'out', 'eeg'));
  expect(restored).toHaveLength(1);
  expect(contentsOf(join(lab, 'eeg'))).toContainEqual(restored[0]);

  await driver.open(join(lab, 'README.txt'));
  await driver.reach('start');
  await expect(driver.page.getByRole('alert')).toContainText(
    /README\.txt cannot be opened.*not a Coldframe archive/,
  );
});

test('a protected archive is repaired', async ({ driver, folder, lab }) => {
  const archive = packedElsewhere(join(lab, 'eeg'), '--parity', '0');
  await driver.open(archive);
  await driver.button('Protect…').click();
  await driver.button('Protect').click();
  await expect(verdict(driver)).toContainText('5% of repair data');
  await expect(driver.button('Repair…')).toHaveCount(0);
  const commits = driver.page.getByRole('combobox', { name: 'Commit' });
  await expect(commits.getByRole('option')).toHaveText([/\(no new data\)\s*$/, /M\s*$/]);

  damageMiddle(archive);
  writeFileSync(archive, readFileSync(archive).subarray(1));
  await driver.button('Verify').click();
  await expect(verdict(driver)).toContainText('cannot be restored until it is repaired.');
  await driver.willPick(join(folder, 'mended.v2'));
  await driver.page.getByRole('alert').getByRole('button', { name: 'Repair…' }).click();
  await expect(driver.page.getByRole('heading', { name: 'mended.v2.cfa' })).toBeVisible();
  await expect(driver.page.getByText(/is whole.*mended.*lost or gained in 1 place/)).toBeVisible();
  await expect(verdict(driver)).toContainText(ALL_MATCHED);
});

test('a backup that was updated by appending shows its last commit, and Repair adopts it', async ({
  driver,
  folder,
}) => {
  const archive = packedElsewhere(writeTree(join(folder, 'one'), { a: 'first' }), '--parity', '0');
  const old = readFileSync(archive);
  expect(coldframe(['add', archive, writeTree(join(folder, 'two'), { b: 'second' })]).status).toBe(
    0,
  );
  writeFileSync(archive, Buffer.concat([old, readFileSync(archive).subarray(old.length)]));
  await driver.open(archive);
  await expect(verdict(driver)).toContainText(/2 files.*Do not rely on this copy/);
  await driver.button('Verify now').click();
  await expect(driver.page.getByRole('alert')).toContainText('Repair can mend all');
  await driver.willPick(join(folder, 'mended.cfa'));
  await driver.button('Repair…').first().click();
  await expect(driver.page.getByText(/is whole.*did not name commit 2/)).toBeVisible();
  await expect(verdict(driver)).toContainText(/2 files.*Every file was restored/);
});

test('names stay text, and a report says that it lists them', async ({ driver, folder }) => {
  const { page } = driver;
  const odd = join(folder, 'odd');
  mkdirSync(odd);
  for (const name of ['<img src=x>.txt', 'data.asar', 'two\nlines'])
    writeFileSync(join(odd, name), name);
  writeFileSync(Buffer.from(`${odd}/caf\xe9`, 'latin1'), 'not UTF-8');
  await driver.plan(odd);
  await driver.pack();
  await expect(paths(driver)).toHaveText([
    'odd',
    '<img src=x>.txt',
    'caf\\xe9',
    'data.asar',
    'two\\x0alines',
  ]);

  await driver.willPick(join(folder, 'report.html'));
  await driver.button('Report…').click();
  await expect(page.getByRole('dialog')).toContainText('A report lists every path.');
  await driver.button('Save as…').click();
  await expect(page.getByText('Report saved.')).toBeVisible();
  const report = readFileSync(join(folder, 'report.html'), 'utf8');
  expect(report).toContain('data.asar');
  expect(report).not.toContain('<img');

  await driver.inspect('caf');
  await expect(page.locator('[data-proof]')).toContainText('Identical.');
});

test('a check is taken back when the disk has rotted since', async ({ driver, folder, lab }) => {
  const archive = packedElsewhere(join(lab, 'eeg'));
  // Rot changes no time stamp.
  utimesSync(archive, 1e9, 1e9);
  await driver.open(archive);
  const whole = readFileSync(archive);
  async function rotAfterCheck() {
    writeFileSync(archive, whole);
    utimesSync(archive, 1e9, 1e9);
    await driver.button('Verify').click();
    await expect(verdict(driver)).toContainText(ALL_MATCHED);
    damageMiddle(archive);
    utimesSync(archive, 1e9, 1e9);
  }

  await rotAfterCheck();
  await restoreInto(driver, join(folder, 'out'));
  await expect(driver.page.getByText('1 file could not be restored.')).toBeVisible();
  await expect(verdict(driver)).toContainText(UNCHECKED);

  await rotAfterCheck();
  await driver.inspect(RECORDING);
  await expect(driver.page.getByText(/Keep the original, and verify the archive/)).toBeVisible();
  await driver.button('Back to the archive').click();
  await expect(verdict(driver)).toContainText(UNCHECKED);

  truncateSync(archive, 100);
  await driver.page.evaluate(`dispatchEvent(new Event('focus'))`);
  await expect(driver.page.getByRole('alert')).toContainText(/eeg\.cfa cannot be opened.*Repair…/);
});
