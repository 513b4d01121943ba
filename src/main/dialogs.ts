import { existsSync } from 'node:fs';
import { basename, dirname, extname, join, parse } from 'node:path';
import { type BrowserWindow, dialog, type FileFilter, type OpenDialogOptions } from 'electron';
import type { HostRequests } from '../contract/requests.js';
import type { Picks } from './picks.js';

type OutputRequest = HostRequests['chooseOutput'];

const FILE_TYPES: Record<OutputRequest['format'], { name: string; extension: string }> = {
  cfa: { name: 'Coldframe archive', extension: 'cfa' },
  html: { name: 'Web page', extension: 'html' },
  csv: { name: 'Spreadsheet', extension: 'csv' },
  sha256sum: { name: 'SHA-256 list', extension: 'sha256' },
  md5sum: { name: 'MD5 list', extension: 'md5' },
};

function filterOf(format: OutputRequest['format']): FileFilter {
  const { name, extension } = FILE_TYPES[format];
  return { name, extensions: [extension] };
}

/** Linux's dialogs add no extension. A name that is taken stays as typed: nobody was asked about it. */
function withExtension(path: string, extension: string): string {
  const extended = `${path}.${extension}`;
  return extname(path) !== '' || existsSync(path) || existsSync(extended) ? path : extended;
}

/** The system's file dialogs. What they return counts as picked. */
export class Dialogs {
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
      filters: [filterOf('cfa'), { name: 'All files', extensions: ['*'] }],
      properties: ['openFile'],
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

  async chooseOutput({ format, beside, suffix }: OutputRequest): Promise<string | null> {
    const { dir, name } = parse(beside);
    const { extension } = FILE_TYPES[format];
    const { canceled, filePath } = await dialog.showSaveDialog(this.window, {
      defaultPath: join(dir, `${name}${suffix}.${extension}`),
      filters: [filterOf(format)],
      properties: ['createDirectory', 'showOverwriteConfirmation'],
    });
    if (canceled) return null;
    const path = withExtension(filePath, extension);
    return format === 'cfa' ? this.picks.grantNewArchive(path) : this.picks.grant(path, 'output');
  }

  /** An unused name beside the first source. Several are named after the folder that it lies in. */
  suggestOutput([first = '', ...others]: string[]): string {
    const folder = dirname(first);
    const stem = join(folder, basename(others.length > 0 ? folder : first) || 'archive');
    let path = `${stem}.cfa`;
    for (let copy = 2; existsSync(path); copy++) path = `${stem}-${copy}.cfa`;
    return this.picks.grantNewArchive(path);
  }

  private async open(options: OpenDialogOptions): Promise<string[]> {
    const { canceled, filePaths } = await dialog.showOpenDialog(this.window, options);
    return canceled ? [] : filePaths;
  }
}
