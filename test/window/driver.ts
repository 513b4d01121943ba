import { join } from 'node:path';
import { _electron, type ElectronApplication, type Locator, type Page } from '@playwright/test';
import electronPath from 'electron';
import type { Command, Screen } from '../../src/contract/events.js';

const ROOT = join(import.meta.dirname, '../..');
const PATIENCE_MS = 120_000;

/** The real app, driven as a user would. Only the system's own dialogs are stood in for. */
export class Driver {
  private constructor(
    readonly app: ElectronApplication,
    readonly page: Page,
    /** Errors that the page threw or logged. */
    readonly errors: string[],
  ) {}

  static async launch(userData: string, ...args: string[]): Promise<Driver> {
    const app = await _electron.launch({
      executablePath: electronPath as unknown as string,
      args: [ROOT, `--user-data-dir=${userData}`, ...args],
      chromiumSandbox: process.getuid?.() !== 0,
      colorScheme: null,
    });
    const page = await app.firstWindow();
    page.setDefaultTimeout(PATIENCE_MS);
    const errors: string[] = [];
    page.on('pageerror', (error) => errors.push(error.message));
    page.on('console', (message) => message.type() === 'error' && errors.push(message.text()));
    await page.locator('main').waitFor();
    return new Driver(app, page, errors);
  }

  /** Ends the app without asking, even during a job. */
  async quit(): Promise<void> {
    await this.app.evaluate(({ BrowserWindow }) =>
      BrowserWindow.getAllWindows()[0]?.removeAllListeners('close'),
    );
    await this.app.close();
  }

  /** What the user picks in the next file dialogs. */
  willPick(...paths: string[]): Promise<void> {
    return this.app.evaluate(({ dialog }, filePaths) => {
      dialog.showOpenDialog = async () => ({ canceled: false, filePaths });
      dialog.showSaveDialog = async () => ({ canceled: false, filePath: filePaths[0] ?? '' });
    }, paths);
  }

  async menu(id: Command | 'light' | 'dark'): Promise<void> {
    await this.app.evaluate(
      ({ Menu }, item) => Menu.getApplicationMenu()?.getMenuItemById(item)?.click(),
      id,
    );
  }

  async resize(width: number, height: number): Promise<void> {
    await this.app.evaluate(
      ({ BrowserWindow }, bounds) => BrowserWindow.getAllWindows()[0]?.setBounds(bounds),
      { x: 0, y: 0, width, height },
    );
    await this.page.waitForFunction(`Math.abs(innerWidth - ${width}) <= 1`);
  }

  button(name: string | RegExp): Locator {
    return this.page.getByRole('button', { name, exact: true });
  }

  row(text: string): Locator {
    return this.page.getByRole('row').filter({ hasText: text });
  }

  reach(screen: Screen): Promise<void> {
    return this.page.locator(`main[data-screen=${screen}]`).waitFor();
  }

  /** Waits until nothing on the screen is loading, and that has been drawn. */
  async settle(): Promise<void> {
    await this.page.evaluate(`(async () => {
      for (let calmFrames = 0; calmFrames < 4; calmFrames++) {
        await new Promise(requestAnimationFrame);
        if (document.querySelector('[data-busy]')) calmFrames = 0;
      }
    })()`);
  }

  async plan(...sources: string[]): Promise<void> {
    await this.willPick(...sources);
    await this.menu('chooseFolders');
    await this.reach('plan');
  }

  async saveAs(archive: string): Promise<void> {
    await this.willPick(archive);
    await this.button('Change…').click();
    await this.page.getByText(archive, { exact: true }).waitFor();
  }

  async pack(): Promise<void> {
    await this.button(/^Pack \d/).click();
    await this.reach('archive');
  }

  async open(archive: string): Promise<void> {
    await this.willPick(archive);
    await this.menu('openArchive');
  }

  async inspect(text: string): Promise<void> {
    await this.page.getByRole('searchbox').fill(text);
    await this.settle();
    await this.page.locator('[data-type=file], [data-type=series]').first().dblclick();
    await this.reach('inspect');
    await this.settle();
  }
}
