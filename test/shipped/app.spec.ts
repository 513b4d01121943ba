import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { chromium, expect } from '@playwright/test';
import { writeSampleLab } from '../../src/engine/samples/lab.js';
import { coldframe } from '../support/cli.js';
import { noise, writeTree } from '../support/files.js';
import { test } from './packaged.js';

/** Words whose low byte follows from the high one: no shape, but GPX's kind of data. */
function shapelessWords() {
  const bytes = noise(300_000, 1);
  for (let at = 0; at < bytes.length; at += 2)
    bytes[at] = (bytes[at + 1]! * 37 + (bytes[at]! & 3)) & 0xff;
  return bytes;
}

/** Its fuses shut Node's inspector, which Playwright's Electron driver needs, so only the page is driven. */
async function launch(resources: string, userData: string, opened: string) {
  const asRoot = process.getuid?.() === 0 ? ['--no-sandbox'] : [];
  const app = spawn(join(resources, '../coldframe'), [
    ...asRoot,
    '--remote-debugging-port=0',
    `--user-data-dir=${userData}`,
    opened,
  ]);
  for await (const line of createInterface(app.stderr)) {
    const address = /ws:\/\/\S+/.exec(line)?.[0];
    if (!address) continue;
    const [context] = (await chromium.connectOverCDP(address)).contexts();
    app.stderr.resume();
    return { app, page: context!.pages()[0] ?? (await context!.waitForEvent('page')) };
  }
  throw new Error('The packaged app did not start.');
}

test.skip(process.platform !== 'linux');

test('the packaged Linux app packs with every codec', async ({ resources, folder }) => {
  const lab = join(folder, 'lab');
  await writeSampleLab(lab);
  writeTree(lab, {
    'noise.bin': noise(300_000),
    'words.bin': shapelessWords(),
    'own.asar': 'not a folder',
  });
  execFileSync('gzip', [join(lab, 'genomes/synthetic-strain-06.fasta')]);

  const { app, page } = await launch(resources, join(folder, 'user-data'), lab);
  try {
    await page.getByRole('button', { name: /^Pack \d/ }).click({ timeout: 60_000 });
    await expect(page.getByText('Every file was restored and matched.').first()).toBeVisible();
  } finally {
    app.kill();
    await once(app, 'exit');
  }

  const archive = join(
    folder,
    readdirSync(folder).find((name) => name.endsWith('.cfa'))!,
  );
  const report = JSON.parse(coldframe(['verify', archive, '--against', lab, '--json']).out);
  expect(report).toMatchObject({ ok: true, parityPercent: 5 });
  const entries: { mode: string; gzip: object | null }[] = report.entries;
  expect(entries.map(({ mode }) => mode)).toEqual(
    expect.arrayContaining(['waveform', 'volume', 'grammar', 'high-first', 'zstd', 'store']),
  );
  expect(entries.filter(({ gzip }) => gzip)).toHaveLength(1);
});
