import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import type { Locator } from '@playwright/test';
import axe from 'axe-core';
import type { Driver } from './driver.js';
import { ALL_MATCHED, expect, RECORDING, test, writeEndlessFile } from './fixtures.js';

const MOST_TAB_STOPS = 60;

/** In both themes: nothing serious for axe-core, and nothing wider than the window. */
async function expectAccessible(driver: Driver, state: string) {
  const { page } = driver;
  for (const theme of ['dark', 'light'] as const) {
    await driver.menu(theme);
    await page.waitForFunction(`matchMedia('(prefers-color-scheme: ${theme})').matches`);
    const rules = theme === 'dark' ? `{ runOnly: ['color-contrast'] }` : '{}';
    const { violations } = await page.evaluate<axe.AxeResults>(
      `axe.run({ ...${rules}, preload: false, resultTypes: ['violations'] })`,
    );
    const serious = violations
      .filter(({ impact }) => impact === 'serious' || impact === 'critical')
      .map(({ id, nodes }) => `${id}: ${nodes.map(({ html }) => html).join(' ')}`);
    expect.soft(serious, `${state}, ${theme}`).toEqual([]);
  }
  expect(await page.evaluate('document.body.scrollWidth - innerWidth'), state).toBeLessThanOrEqual(
    0,
  );
}

test('axe-core finds nothing serious on any screen', async ({ driver, folder }) => {
  const { page } = driver;
  const check = async (state: string) => {
    await driver.settle();
    await expectAccessible(driver, state);
  };
  await driver.resize(1024, 700);
  await page.evaluate(axe.source);

  await driver.button('Try it on sample data').click();
  await driver.button('Compare modes').click();
  await page.getByText('Advanced').click();
  await check('Plan');
  await driver.button('Files…').first().click();
  await check('the modes of single files');
  await driver.button('Close').click();
  const encrypt = page.getByRole('checkbox', { name: /^Encrypt/ });
  await encrypt.check();
  await driver.button(/^Pack \d/).click();
  await check('the keys of a new archive');
  await driver.button('Cancel').click();
  await encrypt.uncheck();

  await driver.pack();
  await check('Archive');
  await driver.row(RECORDING).click();
  await check('a selected row');
  for (const dialog of ['Restore…', 'Remove…', 'Protect…', 'Report…', 'Export…']) {
    await driver.button(dialog).click();
    await check(dialog);
    await driver.button('Cancel').click();
  }
  for (const file of [RECORDING, 'ct', 'strain-02', 'README']) {
    await driver.inspect(file);
    await check(`Inspect of ${file}`);
    await driver.button('Back to the archive').click();
  }
  await driver.menu('home');
  await check('Start');

  await driver.plan(writeEndlessFile(folder));
  await driver.button('Pack 1 file').click();
  await check('Running');
});

test('the whole flow works by keyboard', async ({ driver, folder, lab }) => {
  const { page } = driver;
  const { keyboard } = page;
  const tabTo = async (target: Locator) => {
    await expect(target).toBeEnabled();
    for (let stop = 0; stop < MOST_TAB_STOPS; stop++) {
      if (await target.evaluate((element) => element === document.activeElement)) return;
      await keyboard.press('Tab');
    }
    await expect(target).toBeFocused();
  };
  const activate = async (name: string | RegExp) => {
    await tabTo(driver.button(name));
    await keyboard.press('Enter');
  };

  await driver.willPick(join(lab, 'ct'), join(lab, 'eeg'));
  await activate('Choose folders');
  await tabTo(page.getByLabel('Mode for recordings'));
  await keyboard.press('End');
  await activate(/^Pack \d/);
  await expect(page.getByText(ALL_MATCHED)).toBeVisible();
  await expect(driver.row(RECORDING)).toContainText('store');

  await tabTo(page.getByRole('treegrid'));
  for (const key of ['ArrowDown', 'ArrowRight', 'ArrowRight']) await keyboard.press(key);
  await expect(driver.row('synthetic-chest-03')).toBeVisible();
  for (const key of ['ArrowDown', 'Enter']) await keyboard.press(key);
  await tabTo(page.getByRole('group', { name: /^Slices/ }));
  // The cursor cannot move until there is a slice.
  await driver.settle();
  for (const key of ['Home', 'PageDown', 'ArrowRight']) await keyboard.press(key);
  await expect(page.locator('[data-position]')).toContainText('Slice 2 of');
  await expect(page.locator('[data-side=restored]')).toContainText(/\d HU/);

  await activate('Back to the archive');
  await expect(page.getByRole('treegrid')).toBeFocused();
  await driver.willPick(folder);
  await activate('Restore…');
  await expect(page.getByLabel('The selection')).toBeChecked();
  await activate('Choose a folder…');
  await expect(page.getByText('1 file restored and matched.')).toBeVisible();
  expect(readdirSync(join(folder, 'ct'))).toEqual(['synthetic-chest-01.dcm']);
});
