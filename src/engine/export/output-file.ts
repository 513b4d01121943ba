// A file that is made from an archive, and is none itself.
import * as fs from 'node:fs';
import { dirname, join } from 'node:path';
import { MAGIC } from '../archive/header.js';
import { catalogFileOf } from '../archive/set/places.js';
import { requireNoKeyAt, requireReplaceable, type Leave } from '../archive/writing/replaced.js';
import { ColdframeError, alreadyExists, attempt } from '../base/errors.js';
import { onDisk } from '../base/path-text.js';
import { hasAccessList, plainMode } from '../store/access.js';
import { diskProbe, realPath } from '../store/disk.js';
import { removeIfThere, renameOver } from '../store/held-files.js';
import { WriterLocks } from '../store/lock.js';
import { isSameFile, statsOf } from '../store/same-file.js';
import { DraftName, clearStaleDrafts } from '../store/temporary-names.js';

export interface OutputPlace extends Leave {
  archive: string;
  output: string;
  /** What it is called in a message. */
  noun: string;
  /** For its owner alone, whoever may read the archive. */
  isPrivate?: boolean;
}

/** A damaged or barely begun archive is known by its name alone. */
const ARCHIVE_NAME = /\.(cfa|cfi|partial)$/i;
const READ_AND_WRITE = 0o666;
const OWNER = 0o600;

function isArchive(path: string): boolean {
  const names = [path, realPath(path)];
  return (
    names.some((name) => ARCHIVE_NAME.test(name)) ||
    MAGIC.equals(diskProbe(path).read(0, MAGIC.length))
  );
}

/** Throws if the name is not to be had, so that a job can learn that before the work. */
export function requirePlace({ archive, output, noun, force, replaces }: OutputPlace): void {
  attempt(`write ${output}`, () => {
    const existing = statsOf(output);
    if (isSameFile(output, archive))
      throw new ColdframeError('usage', `The ${noun} cannot replace its archive.`);
    if (existing?.isFile() && isArchive(output))
      throw new ColdframeError(
        'usage',
        `${output} is an archive, and a ${noun} never replaces one.`,
      );
    requireNoKeyAt(output);
    if (force && existing?.isFile()) requireReplaceable(output, replaces);
    // A link that leads nowhere has the name too.
    if (!force && fs.lstatSync(onDisk(output), { throwIfNoEntry: false }))
      throw alreadyExists(output);
  });
}

/** The permissions with which a file of group `gid` is open to nobody whom `model` keeps out. */
function permissionsLike(model: string, gid?: bigint): number {
  const stats = fs.statSync(onDisk(model), { bigint: true });
  const mode = plainMode(model, stats);
  if (stats.gid === gid) return mode | OWNER;
  const everyone = mode & (mode >> 3) & 0o7;
  return OWNER | (everyone << 3) | everyone;
}

function createLike(draft: string, models: string[], most: number): number {
  // On Windows, a new file has its folder's access list.
  if (process.platform === 'win32') return fs.openSync(onDisk(draft), 'wx+');
  // An empty file shows which group files get here. The output is private from its first byte.
  fs.writeFileSync(onDisk(draft), '', { flag: 'wx' });
  // Where the folder hands down a list, the group's bits are for all who are in that.
  const gid = hasAccessList(draft) ? undefined : statsOf(draft)?.gid;
  fs.unlinkSync(onDisk(draft));
  const mode = models.reduce((allowed, model) => allowed & permissionsLike(model, gid), most);
  return fs.openSync(onDisk(draft), 'wx+', mode);
}

/** A link fails where the name is taken. False also on a drive that has no links. */
function tryToLink(from: string, to: string): boolean {
  try {
    fs.linkSync(onDisk(from), onDisk(to));
    return true;
  } catch {
    return false;
  }
}

/** It is written under a temporary name, and is no more widely readable than its archive. */
export class OutputFile {
  readonly folder: string;
  readonly draft: string;
  readonly descriptor: number;
  private readonly path: string;
  private readonly draftName: DraftName;
  private isOpen = false;

  constructor(private readonly place: OutputPlace) {
    const { archive, output, isPrivate } = place;
    const existing = statsOf(output);
    this.path = existing ? realPath(output) : output;
    this.folder = realPath(dirname(this.path));
    clearStaleDrafts(this.folder, () => false);
    this.draftName = new DraftName(this.folder);
    this.draft = join(this.folder, this.draftName.name());
    try {
      const models = [catalogFileOf(archive), ...(existing ? [output] : [])];
      this.descriptor = createLike(this.draft, models, isPrivate ? OWNER : READ_AND_WRITE);
      this.isOpen = true;
    } catch (error) {
      this.release();
      throw error;
    }
  }

  /** Closes it and gives it its name. The caller has synced it. */
  publish(): void {
    this.close();
    if (tryToLink(this.draft, this.path)) return;
    const locks = new WriterLocks();
    try {
      locks.take(this.path);
    } finally {
      // Windows does not rename onto a file that is held open.
      locks.release();
    }
    requirePlace(this.place);
    renameOver(this.draft, this.path);
  }

  /** Removes the temporary name, and so the file unless it was published. */
  release(): void {
    try {
      this.close();
    } finally {
      removeIfThere(this.draft);
      this.draftName.release();
    }
  }

  private close(): void {
    const { isOpen } = this;
    this.isOpen = false;
    if (isOpen) fs.closeSync(this.descriptor);
  }
}
