import { delimiter, dirname, join } from 'node:path';
import { app, dialog } from 'electron';
import { copyCommand, linkCommand } from './command-link.js';

/** Windows' installer sets the PATH itself, and a checkout has `npm link`. */
export function canInstallCommand(): boolean {
  return app.isPackaged && process.platform !== 'win32';
}

async function installOnMac(): Promise<string> {
  // Elsewhere, macOS may run the app from a disk image or under a name that will not last.
  if (!app.isInApplicationsFolder()) throw new Error('Move Coldframe to Applications first.');
  const link = '/usr/local/bin/coldframe';
  await linkCommand(process.resourcesPath, link);
  return `It is ${link}.`;
}

async function installOnLinux(): Promise<string> {
  const local = join(app.getPath('home'), '.local');
  const link = join(local, 'bin', 'coldframe');
  const notes = [`It is ${link}.`];
  let resources = process.resourcesPath;
  // An AppImage's files are there only while it runs.
  if (process.env.APPIMAGE) {
    resources = join(local, 'lib', 'coldframe');
    await copyCommand(process.resourcesPath, resources);
    notes.push(`It runs a copy in ${resources}, so install it again after an upgrade.`);
  }
  await linkCommand(resources, link);
  if (!process.env.PATH?.split(delimiter).includes(dirname(link)))
    notes.push(`If a new terminal does not find it, add ${dirname(link)} to your PATH.`);
  return notes.join(' ');
}

/** Puts the app's command line on the PATH, and says how that went. */
export async function installCommand(): Promise<void> {
  const install = process.platform === 'darwin' ? installOnMac : installOnLinux;
  const outcome = await install().then(
    (detail) => ({ type: 'info', message: 'The command line is installed.', detail }) as const,
    ({ message: detail }: Error) =>
      ({ type: 'error', message: 'The command line was not installed.', detail }) as const,
  );
  await dialog.showMessageBox(outcome);
}
