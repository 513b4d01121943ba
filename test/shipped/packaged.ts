import { execSync } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { test as base } from '@playwright/test';

const arch = process.arch === 'x64' ? '' : `-${process.arch}`;
const RESOURCES: Partial<Record<NodeJS.Platform, string>> = {
  linux: `linux${arch}-unpacked/resources`,
  win32: `win${arch}-unpacked/resources`,
  darwin: `mac${arch}/Coldframe.app/Contents/Resources`,
};

interface Fixtures {
  /** It is deleted when the test ends. */
  folder: string;
}
interface SharedFixtures {
  /** That folder of the desktop app, which is packaged once. */
  resources: string;
}

/* eslint-disable no-empty-pattern -- Playwright reads a fixture's needs from this pattern. */
export const test = base.extend<Fixtures, SharedFixtures>({
  async folder({}, use) {
    const folder = mkdtempSync(join(tmpdir(), 'coldframe-shipped-'));
    await use(folder);
    rmSync(folder, { recursive: true, force: true });
  },
  resources: [
    async ({}, use) => {
      execSync('npm run --silent package -- --dir');
      await use(resolve('release', RESOURCES[process.platform]!));
    },
    { scope: 'worker' },
  ],
});
