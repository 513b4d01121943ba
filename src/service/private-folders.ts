import { spawn } from 'node:child_process';
import * as fs from 'node:fs';
import type { Socket } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { Opened } from '../contract/opened.js';
import { sha256 } from '../engine/base/bytes.js';

const ID_BYTES = 4;
/** Waits for the end of its input, which comes when this process ends in any way. */
const REMOVE_AT_END = 'read -r line; rm -rf -- "$0"';

export interface PrivateFolder {
  path: string;
  remove(): void;
}

/** What is mounted on a folder is never walked. */
function removeFolder(path: string, kind: Opened['kind']): void {
  try {
    if (kind === 'copy') fs.rmSync(path, { recursive: true, force: true });
    else fs.rmdirSync(path);
  } catch {
    // On Windows, a file that a program has open stays until the next start.
  }
}

/** Has a folder removed even if the app crashes or is killed. Returns what ends that watch. */
function removeAtEnd(path: string): () => void {
  if (process.platform === 'win32') return () => undefined;
  const watcher = spawn('/bin/sh', ['-c', REMOVE_AT_END, path], {
    cwd: '/',
    detached: true,
    stdio: ['pipe', 'ignore', 'ignore'],
  }).on('error', () => undefined);
  watcher.unref();
  (watcher.stdin as Socket).on('error', () => undefined).unref();
  return () => void watcher.stdin.end();
}

/** Temporary folders that only this user can enter. Their names say nothing of the archive. */
export class PrivateFolders {
  private readonly prefix: string;

  /** One app at a time has `dataFolder`, so whatever bears its mark now was left behind. */
  constructor(dataFolder: string) {
    this.prefix = `coldframe-${sha256(Buffer.from(dataFolder)).toString('hex', 0, ID_BYTES)}`;
    try {
      for (const name of fs.readdirSync(tmpdir())) this.clearIfOurs(name);
    } catch {
      // Not every system lets its temporary folder be listed.
    }
  }

  make(kind: Opened['kind']): PrivateFolder {
    const path = fs.mkdtempSync(join(tmpdir(), `${this.prefix}-${kind}-`));
    const endWatch = kind === 'copy' ? removeAtEnd(path) : undefined;
    return {
      path,
      remove() {
        removeFolder(path, kind);
        endWatch?.();
      },
    };
  }

  private clearIfOurs(name: string): void {
    if (!name.startsWith(`${this.prefix}-`)) return;
    const path = join(tmpdir(), name);
    const stats = fs.lstatSync(path, { throwIfNoEntry: false });
    if (!stats?.isDirectory() || stats.uid !== (process.getuid?.() ?? stats.uid)) return;
    removeFolder(path, name.startsWith(`${this.prefix}-copy-`) ? 'copy' : 'folder');
  }
}
