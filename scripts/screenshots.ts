// Takes the pictures in docs/images, from the real app on its synthetic sample data.
// It needs the app built, a display and an Electron runtime.
import { mkdirSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { Driver } from '../test/window/driver.js';

const IMAGES = 'docs/images';
const SIZE = [1280, 800] as const;
const USUAL_DATA_FOLDER = '~/.config/Coldframe';

const userData = mkdtempSync(join(tmpdir(), 'coldframe-'));
const driver = await Driver.launch(userData);

/** The script runs in a temporary data folder. The pictures name the one that a user would see. */
async function showUsualFolder(): Promise<void> {
  await driver.page.evaluate(`{
    const texts = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT);
    while (texts.nextNode()) {
      const text = texts.currentNode;
      text.data = text.data.replaceAll(${JSON.stringify(userData)}, '${USUAL_DATA_FOLDER}');
    }
  }`);
}

async function photograph(name: string): Promise<void> {
  await driver.page.mouse.move(0, 0);
  await driver.settle();
  await showUsualFolder();
  await driver.page.screenshot({ path: join(IMAGES, `${name}.png`) });
}

try {
  mkdirSync(IMAGES, { recursive: true });
  await driver.resize(...SIZE);
  await driver.menu('light');
  await driver.button('Try it on sample data').click();
  await driver.button('Compare modes').click();
  await photograph('plan');
  await driver.pack();
  await photograph('archive');

  for (const [name, search, theme] of [
    ['inspect-eeg', 'rest-01', 'light'],
    ['inspect-genome', 'strain-04', 'light'],
    ['inspect-ct', 'ct', 'dark'],
  ] as const) {
    await driver.menu(theme);
    await driver.inspect(search);
    // A click leaves the cursor there, with its values.
    for (const canvas of await driver.page.locator('[data-side=restored] canvas').all()) {
      await canvas.click();
    }
    await photograph(name);
    await driver.button('Back to the archive').click();
  }
} finally {
  await driver.quit();
  rmSync(userData, { recursive: true });
}
