import * as fs from 'node:fs';
import { dirname, join } from 'node:path';
import { MAGIC } from '../archive/header.js';
import { ColdframeError, alreadyExists, attempt } from '../base/errors.js';
import { switchOption, type OptionsOf } from '../base/option.js';
import { onDisk } from '../base/path-text.js';
import { diskProbe, realPath } from '../store/disk.js';
import { WriterLocks } from '../store/lock.js';
import { DraftName } from '../store/temporary-names.js';

export const SAVE_OPTIONS = {
  /** Replace a file of that name, unless it is an archive. */
  force: switchOption({ flag: '--force', help: 'replace that file, unless it is an archive' }),
};
export type SaveOptions = OptionsOf<typeof SAVE_OPTIONS>;

/** A damaged or barely begun archive is known by its name alone. */
const ARCHIVE_NAME = /\.(cfa|partial)$/i;
const READ_AND_WRITE = 0o666;
const OWNER = 0o600;

function statsOf(path: string): fs.BigIntStats | undefined {
  return fs.statSync(onDisk(path), { bigint: true, throwIfNoEntry: false });
}

function isArchive(path: string): boolean {
  const names = [path, realPath(path)];
  return (
    names.some((name) => ARCHIVE_NAME.test(name)) ||
    MAGIC.equals(diskProbe(path).read(0, MAGIC.length))
  );
}

/** Throws what `saveReport` would about `output`, so that a job can learn it before the work. */
export function requireReportPlace(
  archive: string,
  output: string,
  { force }: SaveOptions = {},
): void {
  attempt(`write ${output}`, () => {
    const [existing, own] = [statsOf(output), statsOf(archive)];
    if (!existing) return;
    if (existing.ino === own?.ino && existing.dev === own.dev)
      throw new ColdframeError('usage', 'The report cannot replace its archive.');
    if (existing.isFile() && isArchive(output))
      throw new ColdframeError(
        'usage',
        `${output} is an archive, and a report never replaces one.`,
      );
    if (!force) throw alreadyExists(output);
  });
}

/** The permissions with which a file of group `gid` is open to nobody whom `model` keeps out. */
function permissionsLike(model: fs.BigIntStats, gid: bigint): number {
  const mode = Number(model.mode);
  if (model.gid === gid) return mode | OWNER;
  const everyone = mode & (mode >> 3) & 0o7;
  return OWNER | (everyone << 3) | everyone;
}

function writeDraft(draft: string, bytes: Uint8Array, models: fs.BigIntStats[]): void {
  // An empty file shows which group files get here. The report is private from its first byte.
  fs.writeFileSync(onDisk(draft), '', { flag: 'wx' });
  const { gid } = fs.statSync(onDisk(draft), { bigint: true });
  fs.unlinkSync(onDisk(draft));
  const mode = models.reduce(
    (allowed, model) => allowed & permissionsLike(model, gid),
    READ_AND_WRITE,
  );
  fs.writeFileSync(onDisk(draft), bytes, { flag: 'wx', mode, flush: true });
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

/**
 * Saves a report on `archive`. It is no more widely readable than that, and replaces no archive.
 * It gets its name last, because half a list of checksums would pass its check.
 */
export function saveReport(
  archive: string,
  output: string,
  bytes: Uint8Array,
  options: SaveOptions = {},
): void {
  requireReportPlace(archive, output, options);
  attempt(`write ${output}`, () => {
    const existing = statsOf(output);
    // A pipe or a device is written to, never replaced.
    if (existing && !existing.isFile()) return fs.writeFileSync(onDisk(output), bytes);
    const path = existing ? realPath(output) : output;
    const folder = realPath(dirname(path));
    const [draftName, locks] = [new DraftName(folder), new WriterLocks()];
    const draft = join(folder, draftName.name());
    try {
      const model = fs.statSync(onDisk(archive), { bigint: true });
      writeDraft(draft, bytes, existing ? [model, existing] : [model]);
      if (tryToLink(draft, path)) return;
      locks.take(path);
      // Windows does not rename onto a file that is held open.
      locks.release();
      requireReportPlace(archive, output, options);
      fs.renameSync(onDisk(draft), onDisk(path));
    } finally {
      locks.release();
      fs.rmSync(onDisk(draft), { force: true });
      draftName.release();
    }
  });
}
