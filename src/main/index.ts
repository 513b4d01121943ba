import { join } from 'node:path';
import { app, ipcMain, type IpcMainEvent, type IpcMainInvokeEvent, nativeTheme } from 'electron';
import { z } from 'zod';
import { CHANNELS } from '../contract/bridge.js';
import type { AppEvent } from '../contract/events.js';
import { Dialogs } from './dialogs.js';
import { guardJobs } from './job-guard.js';
import { installMenu } from './menu.js';
import { openingOf, pathArguments } from './openings.js';
import { Picks } from './picks.js';
import { createRouter, refusal } from './router.js';
import { lockDownEarly, lockDownSession, PAGE_URL } from './security.js';
import { Settings } from './settings.js';
import { closeAllOpened } from './show-opened.js';
import { StartedJobs } from './started-jobs.js';
import { Supervisor } from './supervisor.js';
import { createWindow, offerReload } from './window.js';

const pathList = z.array(z.string()).catch([]);

/** Paths wait here until the page can take them. */
let waitingPaths = pathArguments();
let openPaths = (paths: string[]): void => {
  waitingPaths = paths;
};

function isFromPage(event: IpcMainEvent | IpcMainInvokeEvent): boolean {
  return event.senderFrame?.url === PAGE_URL;
}

function start(): void {
  lockDownSession();
  const settings = new Settings(join(app.getPath('userData'), 'settings.json'));
  nativeTheme.themeSource = settings.values.theme;
  const picks = new Picks();
  const supervisor = new Supervisor(join(app.getPath('userData'), 'records'));
  const window = createWindow(settings);

  function tell(event: AppEvent | null): void {
    if (event && !window.isDestroyed()) window.webContents.send(CHANNELS.event, event);
  }

  function onReady(): void {
    openPaths = (paths) => tell(openingOf(paths, picks));
    openPaths(waitingPaths.splice(0));
  }

  const dialogs = new Dialogs(window, picks);
  const route = createRouter(
    { dialogs, picks, settings, supervisor, onReady },
    new StartedJobs(settings, picks, tell),
  );
  ipcMain.handle(CHANNELS.request, (event, name: unknown, input: unknown) =>
    isFromPage(event) ? route(name, input) : refusal('Only the window may ask.'),
  );
  ipcMain.on(CHANNELS.drop, (event, paths: unknown) => {
    if (isFromPage(event)) openPaths(pathList.parse(paths));
  });
  supervisor.on('progress', tell);
  supervisor.on('stopped', (message) => tell({ type: 'engine-stopped', message }));
  app.on('second-instance', () => {
    if (window.isDestroyed()) return;
    if (window.isMinimized()) window.restore();
    window.show();
  });
  window.webContents.on('render-process-gone', (_event, { reason }) => {
    if (reason === 'clean-exit') return;
    // The new page would know nothing of what the old one had asked for.
    supervisor.cancel(() => true);
    void offerReload(window);
  });
  app.once('will-quit', (event) => {
    event.preventDefault();
    void Promise.all([settings.saved, closeAllOpened(supervisor)]).then(() => app.exit());
  });
  app.on('window-all-closed', () => app.quit());
  guardJobs(window, supervisor);
  installMenu(settings, (command) => tell({ type: 'command', command }));
}

lockDownEarly();
// Where other systems pass arguments, macOS sends this event.
app.on('open-file', (event, path) => {
  event.preventDefault();
  openPaths([path]);
});
app.on('second-instance', (_event, _argv, _folder, paths) => openPaths(pathList.parse(paths)));
if (app.requestSingleInstanceLock(waitingPaths)) void app.whenReady().then(start);
else app.quit();
