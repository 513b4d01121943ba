import { type BrowserWindow, dialog, powerSaveBlocker } from 'electron';
import { isJob } from '../contract/jobs.js';
import type { Supervisor } from './supervisor.js';

/** Values that `setProgressBar` gives a meaning of their own. */
const NO_BAR = -1;
const INDETERMINATE = 2;

async function confirmStop(window: BrowserWindow): Promise<boolean> {
  const buttons = ['Keep working', 'Stop and close'];
  const { response } = await dialog.showMessageBox(window, {
    type: 'question',
    message: 'Coldframe is still working.',
    detail: 'Closing the window stops the job. Your originals are not touched.',
    buttons,
    defaultId: 0,
    cancelId: 0,
  });
  return response === buttons.length - 1;
}

/** While a job runs: shows it in the taskbar, keeps the machine awake and asks before closing. */
export function guardJobs(window: BrowserWindow, supervisor: Supervisor): void {
  let blocker: number | null = null;
  let closing = false;

  supervisor.on('progress', ({ step }) => {
    if (step && !window.isDestroyed()) window.setProgressBar(step.share || INDETERMINATE);
  });

  supervisor.on('busy', (busy) => {
    if (busy) {
      blocker ??= powerSaveBlocker.start('prevent-app-suspension');
      return;
    }
    if (blocker !== null) powerSaveBlocker.stop(blocker);
    blocker = null;
    if (window.isDestroyed()) return;
    window.setProgressBar(NO_BAR);
    if (closing) window.close();
  });

  window.on('close', async (event) => {
    // A second attempt to close does not wait for a job that will not stop.
    if (!supervisor.busy || closing) return;
    event.preventDefault();
    closing = await confirmStop(window);
    if (!closing) return;
    if (supervisor.busy) supervisor.cancel(isJob);
    else window.close();
  });
}
