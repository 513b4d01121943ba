import { execSync } from 'node:child_process';
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from './fixtures.js';

const EMULATION = {
  COLDFRAME_GPU_PROGRAM: 'coldframe-emulated-gpu',
  COLDFRAME_BENCHMARK_BYTES: '8192',
};

test.skip(process.platform !== 'linux' || process.arch !== 'x64', 'The emulator needs x86 Linux.');
test.beforeAll(() => {
  execSync('flock build npm run build:emulated');
  Object.assign(process.env, EMULATION);
});
test.afterAll(() => {
  for (const name of Object.keys(EMULATION)) Reflect.deleteProperty(process.env, name);
});

test('the window names the card, says what it did, and times it', async ({ driver, folder }) => {
  const { page } = driver;
  await expect(page.locator('footer')).toContainText('Emulated GPU for large jobs');
  const samples = Int16Array.from(
    { length: 40_000 },
    (_, at) => 900 * Math.sin(at / 30) + (at ** 2 % 7),
  );
  mkdirSync(join(folder, 'lab'));
  writeFileSync(join(folder, 'lab', 'samples.bin'), samples);
  await driver.plan(join(folder, 'lab'));
  await page.getByText('Advanced', { exact: true }).click();
  await page.getByLabel('Device').selectOption('cuda');
  await driver.pack();
  await expect(page.getByLabel('Verdict')).toContainText(/Emulated GPU did [\d.]+ kB at .+\/s\./);

  await driver.button('Test speed').click();
  await expect(driver.row('Emulated GPU').filter({ hasText: 'Agree' })).toHaveCount(3);
});
