import { existsSync } from 'node:fs';
import { basename, dirname, extname, join, parse } from 'node:path';
import { app, type BrowserWindow, dialog, type FileFilter, type OpenDialogOptions } from 'electron';
import { REPORT_FORMATS } from '../contract/archive.js';
import type { HostRequests } from '../contract/requests.js';
import type { Picks } from './picks.js';
import { archiveNamedBy, folderBeside } from './set-folders.js';

type OutputRequest = HostRequests['chooseOutput'];
type FileType = OutputRequest['format'] | 'txt';

const FILE_TYPES: Record<FileType, { name: string; extension: string }> = {
  cfa: { name: 'Coldframe archive', extension: 'cfa' },
  cfs: { name: 'Coldframe set of parts', extension: 'cfs' },
  zip: { name: 'Zip file', extension: 'zip' },
  tar: { name: 'Tar file', extension: 'tar' },
  html: { name: 'Web page', extension: 'html' },
  csv: { name: 'Spreadsheet', extension: 'csv' },
  sha256sum: { name: 'SHA-256 list', extension: 'sha256' },
  md5sum: { name: 'MD5 list', extension: 'md5' },
  txt: { name: 'Text', extension: 'txt' },
};

function filterOf(format: FileType): FileFilter {
  const { name, extension } = FILE_TYPES[format];
  return { name, extensions: [extension] };
}

/** The system's file dialogs. What they return counts as picked. */
export class Dialogs {
  /** From Electron 43 on, a dialog that is given no folder always starts in Downloads. */
  private lastFolder = app.getPath('home');

  constructor(
    private readonly window: BrowserWindow,
    private readonly picks: Picks,
  ) {}

  async chooseSources(files: boolean): Promise<string[]> {
    const paths = await this.open({
      title: files ? 'Choose files' : 'Choose folders',
      properties: [files ? 'openFile' : 'openDirectory', 'multiSelections'],
    });
    return paths.map((path) => this.picks.grant(path, 'source'));
  }

  async chooseArchive(): Promise<string | null> {
    const [path] = await this.open({
      title: 'Open archive',
      filters: [
        { name: 'Coldframe archive or set', extensions: ['cfa', 'cfi', 'cfs'] },
        { name: 'All files', extensions: ['*'] },
      ],
      // Elsewhere a dialog picks files or folders, and a set is picked by its index.
      properties: process.platform === 'darwin' ? ['openFile', 'openDirectory'] : ['openFile'],
    });
    return path ? this.picks.grant(archiveNamedBy(path), 'archive') : null;
  }

  async chooseSet(part?: string): Promise<string | null> {
    const [path] = await this.open({
      title: 'Open the folder of a set',
      defaultPath: part && dirname(part),
      properties: ['openDirectory'],
    });
    return path ? this.picks.grant(path, 'archive') : null;
  }

  async chooseTarget(): Promise<string | null> {
    const [path] = await this.open({
      title: 'Restore into',
      buttonLabel: 'Restore here',
      properties: ['openDirectory', 'createDirectory'],
    });
    return path ? this.picks.grant(path, 'target') : null;
  }

  async chooseKeyFile(): Promise<string | null> {
    const [path] = await this.open({ title: 'Choose a key file', properties: ['openFile'] });
    return path ? this.picks.grant(path, 'key') : null;
  }

  /** It starts away from the archive, since a key that travels with it guards nothing. */
  async chooseRecoveryFile(archive: string): Promise<string | null> {
    const path = await this.save(
      join(app.getPath('home'), `${parse(archive).name}-recovery-key`),
      'txt',
    );
    return path && this.picks.grant(path, 'output');
  }

  async chooseOutput({ format, beside, suffix }: OutputRequest): Promise<string | null> {
    const path = await this.save(join(folderBeside(beside), parse(beside).name + suffix), format);
    if (path === null) return null;
    const isArchive = format === 'cfa' || format === 'cfs';
    return isArchive ? this.picks.grantNewArchive(path) : this.picks.grant(path, 'output');
  }

  async chooseListFile(label: string): Promise<string | null> {
    const name = label.replace(/[^\p{L}\p{N}]+/gu, '-');
    const path = await this.save(join(this.lastFolder, name), 'txt');
    return path && this.picks.grant(path, 'output');
  }

  /** An unused name beside the first source. Several are named after the folder that it lies in. */
  suggestOutput({ sources, asSet, like }: HostRequests['suggestOutput']): string {
    const [first = '', ...others] = sources;
    const folder = dirname(first);
    const stem = like
      ? join(dirname(like), parse(like).name)
      : join(folder, basename(others.length > 0 ? folder : first) || 'archive');
    const { extension } = FILE_TYPES[asSet ? 'cfs' : 'cfa'];
    let path = `${stem}.${extension}`;
    for (let copy = 2; existsSync(path); copy++) path = `${stem}-${copy}.${extension}`;
    return this.picks.grantNewArchive(path);
  }

  private async save(stem: string, type: FileType): Promise<string | null> {
    const { extension } = FILE_TYPES[type];
    const { canceled, filePath } = await dialog.showSaveDialog(this.window, {
      defaultPath: `${stem}.${extension}`,
      filters: [filterOf(type)],
      properties: ['createDirectory', 'showOverwriteConfirmation'],
    });
    if (canceled) return null;
    // Linux's dialogs add no extension. A report may have another, as in SHA256SUMS.txt.
    const mayDiffer = REPORT_FORMATS.some((format) => format === type) && extname(filePath) !== '';
    const isAsTyped = mayDiffer || filePath.endsWith(`.${extension}`);
    if (isAsTyped && type !== 'cfs') return filePath;
    const path = isAsTyped ? filePath : `${filePath}.${extension}`;
    return !existsSync(path) || (await this.mayReplace(path)) ? path : null;
  }

  /** The save dialog asks only about the name as it was typed, and not about a folder. */
  private async mayReplace(path: string): Promise<boolean> {
    const { response } = await dialog.showMessageBox(this.window, {
      type: 'warning',
      message: `${basename(path)} already exists. Replace it?`,
      buttons: ['Cancel', 'Replace'],
      defaultId: 0,
      cancelId: 0,
    });
    return response === 1;
  }

  private async open(options: OpenDialogOptions): Promise<string[]> {
    const { canceled, filePaths } = await dialog.showOpenDialog(this.window, {
      ...options,
      defaultPath: options.defaultPath ?? this.lastFolder,
    });
    if (canceled) return [];
    if (filePaths[0]) this.lastFolder = dirname(archiveNamedBy(filePaths[0]));
    return filePaths;
  }
}
