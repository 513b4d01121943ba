import { join } from 'node:path';
import { BrowserWindow, dialog, nativeTheme, type Rectangle, screen } from 'electron';
import icon from '../../assets/icon.png?asset';
import { PAGE_URL } from './security.js';
import type { Settings } from './settings.js';

const FIRST_SIZE = { width: 1280, height: 820 };
const LEAST_SIZE = { minWidth: 960, minHeight: 640 };
/** The page's own backgrounds, so that it does not flash as it loads. */
const BACKGROUND = { light: '#f4f6f8', dark: '#0f1418' };

function isOnScreen(bounds: Rectangle): boolean {
  const area = screen.getDisplayMatching(bounds).workArea;
  return (
    bounds.x < area.x + area.width &&
    bounds.x + bounds.width > area.x &&
    bounds.y < area.y + area.height &&
    bounds.y + bounds.height > area.y
  );
}

/** Otherwise a page that has died leaves a blank window. */
export async function offerReload(window: BrowserWindow): Promise<void> {
  if (window.isDestroyed()) return;
  await dialog.showMessageBox(window, {
    type: 'error',
    message: 'The window stopped unexpectedly.',
    detail: 'A job that was running has been cancelled. Your originals were not touched.',
    buttons: ['Back to Start'],
  });
  if (!window.isDestroyed()) window.reload();
}

export function createWindow(settings: Settings): BrowserWindow {
  const { bounds, maximized } = settings.values;
  const window = new BrowserWindow({
    ...(bounds && isOnScreen(bounds) ? bounds : FIRST_SIZE),
    ...LEAST_SIZE,
    icon,
    backgroundColor: nativeTheme.shouldUseDarkColors ? BACKGROUND.dark : BACKGROUND.light,
    webPreferences: {
      preload: join(import.meta.dirname, '../preload/index.cjs'),
      sandbox: true,
      contextIsolation: true,
      spellcheck: false,
    },
  });
  if (maximized) window.maximize();
  window.on('close', () => {
    settings.update({ bounds: window.getNormalBounds(), maximized: window.isMaximized() });
  });
  void window.loadURL(PAGE_URL);
  return window;
}
