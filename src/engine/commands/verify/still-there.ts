// A verification takes no lock and may take hours. Its verdict counts only if what it read is still there at its end.
import { statSync } from 'node:fs';
import { join } from 'node:path';
import type { Archive } from '../../archive/archive.js';
import { storedArchiveIn, withArchiveFile } from '../../archive/open-archive.js';
import { ColdframeError, codeOf } from '../../base/errors.js';
import { onDisk } from '../../base/path-text.js';
import { someOf } from '../../base/wording.js';
import type { VerifyReport } from '../../reports.js';

const AGAIN = 'Keep the originals, and verify it again.';

export interface StampedPart {
  name: string;
  /** From before the part was read. */
  stamp: string;
}

/** The size and time of a part. Inodes may differ from one machine to the next. */
export function stampOfPart(folder: string, name: string): string {
  try {
    const { size, mtimeMs } = statSync(onDisk(join(folder, name)));
    return `${size} ${mtimeMs}`;
  } catch (error) {
    return codeOf(error) ?? '';
  }
}

export function changedParts(folder: string, parts: StampedPart[]): string[] {
  return parts.flatMap(({ name, stamp }) => (stampOfPart(folder, name) === stamp ? [] : name));
}

export function requireSameParts(folder: string, parts: StampedPart[]): void {
  const changed = changedParts(folder, parts);
  if (changed.length === 0) return;
  const message = `Parts of ${folder} were replaced, moved or changed after they were verified: ${someOf(changed)}. ${AGAIN}`;
  throw new ColdframeError('failed', message);
}

type Seen = Pick<VerifyReport, 'digest' | 'uncommittedBytes'>;

/** Undefined if the name no longer leads to a sound commit of that number. */
function lookAt(path: string, commit: number): Promise<Seen | undefined> {
  return withArchiveFile(path, (file) => {
    const { last, digest } = storedArchiveIn(file, path, commit);
    if (last.damage.length > 0) return undefined;
    return { digest, uncommittedBytes: Math.max(0, file.size - last.length) };
  }).catch((error: unknown) => {
    if (error instanceof ColdframeError) return undefined;
    throw error;
  });
}

/** Fails a verification unless the archive's name still leads to its last commit. Later ones may follow that. */
export async function whileStillThere(
  archive: Archive,
  verify: () => Promise<VerifyReport>,
): Promise<VerifyReport> {
  const { path, last } = archive;
  // It fails the verification as it is, and opening it again may mean a search of all its bytes.
  if (last.damage.length > 0) return verify();
  const { digest } = archive.at(last.commit.number);
  const report = await verify();
  const now = await lookAt(path, last.commit.number);
  // The bytes of an `add` that has ended meanwhile are not left over.
  if (now?.digest === digest) return { ...report, uncommittedBytes: now.uncommittedBytes };
  // A failing drive may not give the digest twice, and its damage must still be reported.
  if (report.damage.length > 0 && !(digest && now?.digest)) return report;
  const message = `${path} was replaced, moved or damaged while it was verified. ${AGAIN}`;
  throw new ColdframeError('failed', message);
}
