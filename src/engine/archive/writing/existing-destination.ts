import { statSync } from 'node:fs';
import { ColdframeError } from '../../base/errors.js';
import { onDisk } from '../../base/path-text.js';
import { restrict, type Access } from '../../store/access.js';
import { confirmed, type Storage, type StorageFile } from '../../store/storage.js';
import { ArchiveFile } from '../archive-file.js';
import { RecordedFile } from '../job-record.js';
import { archiveIn } from '../open-archive.js';
import { requireStandalone } from '../set/guards.js';
import {
  NO_PERMISSIONS,
  closer,
  hasSavedWork,
  lockWarnings,
  withLocks,
  type Claim,
  type Destination,
} from './destination.js';
import { leftoverAfter } from './leftover.js';

function requireRestricted(file: StorageFile, access: Access, path: string): string[] {
  if (restrict(file.store, access, false)) return [];
  if (Number(file.store.stats().uid) === process.geteuid?.()) return [NO_PERMISSIONS];
  const message = `${path} can be read by people who cannot read these sources, and only its owner can change that.`;
  throw new ColdframeError('failed', message);
}

/** An archive that is appended to where it lies. For an `index`, the caller holds the lock of its set. */
export function existingDestination(
  storage: Storage,
  path: string,
  claim: Claim,
  role: 'archive' | 'index' = 'archive',
): Destination {
  return withLocks(path, (locks) => {
    locks.take(path);
    const raw = storage.open(path);
    const close = closer(raw, locks);
    const warnings = lockWarnings(locks);
    try {
      const archive = archiveIn(new ArchiveFile(raw.store), path, claim);
      const { encryption } = archive;
      if (role === 'archive') requireStandalone(archive, 'append');
      archive.requireSound();
      const [start, { size }] = [archive.last.length, archive.stored];
      const resumed =
        size > start && claim.keeps(leftoverAfter(archive.stored, start), path, warnings);
      let file: RecordedFile | undefined;
      return {
        path,
        workingPath: path,
        resumed,
        encryption,
        warnings,
        open(access) {
          if (access) warnings.push(...requireRestricted(raw, access, path));
          if (size > start && !resumed) raw.truncate(start);
          const record = { start, job: claim.job, outline: claim.outline };
          return (file = new RecordedFile(raw, record, resumed ? size : start, encryption));
        },
        async publish(length = start) {
          if (!file && size === length) return;
          raw.truncate(length);
          await confirmed(raw.sync());
          // A job that replaces an archive lets go of its lock a moment before it does so.
          if (statSync(onDisk(path), { bigint: true }).ino !== raw.store.stats().ino) {
            throw new ColdframeError(
              'failed',
              `${path} was replaced while this job ran. Run it again.`,
            );
          }
        },
        abandon(mayResume) {
          if (!file) return [];
          return mayResume && hasSavedWork(raw, start)
            ? [
                "The archive's last commit is whole, and the job's work is saved; ",
                { advice: 'resume' },
              ]
            : ["The archive's last commit is whole."];
        },
        close,
      };
    } catch (error) {
      close();
      throw error;
    }
  });
}
