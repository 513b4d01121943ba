import { FrameKind, PREFIX_BYTES, readPrefix } from '../../frames/frame.js';
import type { ArchiveFile } from '../archive-file.js';
import { ENCRYPTED, HEADER_BYTES, newestSlot } from '../header.js';
import { findJobRecord } from '../job-record.js';
import type { Encryption, WrappedKeys } from '../keys/encryption.js';
import type { Keyring } from '../keys/keyring.js';
import { readHeader } from '../last-commit.js';
import { walkFrames } from '../salvage/walk-frames.js';

/** What an earlier job left behind: a working file, or bytes after an archive's last commit. */
export interface Leftover {
  /** What that job was, if its record is there. */
  job?: string;
  /** The work that it saved. */
  savedBytes: number;
  /** It is a whole archive, which only lacks its name. */
  finished: boolean;
  /** It lies in the archive itself, and not in a working file. */
  isAppended: boolean;
  isEncrypted: boolean;
  /** Those of an encrypted job, if its record is there. */
  keys?: WrappedKeys;
  /** What they gave. Without it, anyone may have written the `job` of an encrypted file. */
  encryption?: Encryption;
}

/** A short job writes no journal, but may have got as far as its commit. */
function holdsCommit({ drive }: ArchiveFile, start: number): boolean {
  for (const { kind } of walkFrames(drive, start)) if (kind === FrameKind.commit) return true;
  return false;
}

export function leftoverAfter(file: ArchiveFile, start: number, keyring?: Keyring): Leftover {
  const record = findJobRecord(file, start);
  const keys = record?.keys;
  const encryption = file.encryption ?? (keys && keyring?.tryUnlock(keys));
  const isEncrypted = !!keys || !!readHeader(file).identity?.[1].includes(ENCRYPTED);
  const own = encryption ? findJobRecord(file, start, encryption.key) : record;
  const kind = readPrefix(file.read(start, PREFIX_BYTES))?.kind;
  // Without a record, these may be the remains of a commit, in a copy that was not brought up to date.
  const hasWork = record
    ? kind === FrameKind.journal || holdsCommit(file, start)
    : kind !== undefined && kind !== FrameKind.job;
  const savedBytes = hasWork ? (record?.at ?? file.size) - start : 0;
  return {
    job: own?.job,
    savedBytes,
    finished: false,
    isAppended: true,
    isEncrypted,
    keys,
    encryption,
  };
}

export function leftoverIn(workingFile: ArchiveFile, keyring?: Keyring): Leftover {
  const leftover = leftoverAfter(workingFile, HEADER_BYTES, keyring);
  const named = newestSlot(readHeader(workingFile))?.length;
  return { ...leftover, finished: named === workingFile.size, isAppended: false };
}
