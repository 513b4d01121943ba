import { storedArchiveIn, withArchiveFile } from '../archive/open-archive.js';
import { refuseIndex } from '../archive/set/guards.js';
import { setFolderOf } from '../archive/set/places.js';
import { newDestination } from '../archive/writing/new-destination.js';
import { leaveFor } from '../archive/writing/replaced.js';
import { ColdframeError } from '../base/errors.js';
import { ENCRYPT_OPTIONS, type EncryptOptions } from '../options.js';
import { claimOf } from '../pipeline/commit/unfinished-job.js';
import { writingTo, type Writing } from '../pipeline/commit/write-commit.js';
import { runJob } from '../pipeline/job.js';
import type { ArchiveInfo, EncryptReport } from '../reports.js';
import { diskStorage } from '../store/storage.js';
import { accessOfCopy, refuseToOverwrite, watchSource } from './copy-place.js';
import { blamingDamageOn, replayAll } from './remove/rewrite.js';
import { encryptSet } from './sets/encrypt-set.js';

/** Writes an encrypted copy of a plain archive, with all its commits, and verifies the copy. */
export function encrypt(
  archive: string,
  output: string,
  options: EncryptOptions = {},
): Promise<EncryptReport> {
  return runJob(ENCRYPT_OPTIONS, options, (job) =>
    withArchiveFile(archive, async (file) => {
      const leave = leaveFor(output, options);
      const requireSameSource = watchSource('encrypt', archive);
      const plain = storedArchiveIn(file, archive);
      if (plain.last.commit.isEncrypted) {
        throw new ColdframeError('usage', `${archive} is encrypted already.`);
      }
      plain.requireSound();
      const folder = setFolderOf(archive);
      if (folder !== undefined && plain.set) return encryptSet(plain, folder, output, options, job);
      refuseIndex(plain);
      refuseToOverwrite(file.store, output, 'the plain archive, which encrypt');
      const { keyring } = job;
      const { storage = diskStorage, force, recipients } = options;
      const destination = newDestination(storage, output, {
        ...claimOf('encrypt', [], { ...leave, keyring }),
        access: accessOfCopy(file.store),
        encryption: keyring.newEncryption(recipients),
        force,
      });
      const write = async (writing: Writing): Promise<ArchiveInfo> => {
        const copy = await blamingDamageOn(plain, 'no copy was made', replayAll(plain, writing));
        requireSameSource();
        return copy;
      };
      const info = await writingTo(destination, job, write, false);
      return { ...info, source: archive, warnings: destination.warnings, elapsedMs: job.elapsedMs };
    }),
  );
}
