import { shell } from 'electron';
import type { Opened } from '../contract/opened.js';
import type { Supervisor } from './supervisor.js';

/** A system would run these, or follow them elsewhere. An archive may come from anyone. */
const RUNS_WHEN_OPENED = new RegExp(
  '\\.(appimage|bat|chm|cmd|com|command|cpl|desktop|exe|fileloc|hta|inetloc|jar|jnlp|js|jse|lnk|msc|msi|' +
    'pif|pl|ps1|py|pyw|reg|scf|scr|sh|terminal|url|vbe|vbs|webloc|wsf|wsh)[. ]*$',
  'i',
);
/** A service that does not answer clears up as it is ended. */
const CLOSING_MS = 3000;

let hasOpened = false;

/** Hands a folder or a copy to the system. A file that no program opens is shown in its folder. */
export function showOpened({ kind, location }: Opened): void {
  hasOpened = true;
  const reveal = (): void => shell.showItemInFolder(location);
  if (kind === 'copy' && RUNS_WHEN_OPENED.test(location)) return reveal();
  void shell.openPath(location).then((failure) => failure && reveal());
}

/** Unmounts every folder and deletes every copy, before the app ends. */
export async function closeAllOpened(supervisor: Supervisor): Promise<void> {
  if (!hasOpened) return;
  const patience = new Promise((resolve) => setTimeout(resolve, CLOSING_MS));
  await Promise.race([supervisor.request('closeOpened', {}), patience]);
}
