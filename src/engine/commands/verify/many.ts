import { keyringForMany } from '../../archive/keys/keyring.js';
import { without } from '../../base/collections.js';
import { ColdframeError } from '../../base/errors.js';
import { checkOptions, type OptionsOf } from '../../base/option.js';
import { counted } from '../../base/wording.js';
import type { JobOptions } from '../../options.js';
import type { ArchiveVerdict, VerifyManyReport } from '../../reports.js';
import { failureOf } from '../failure.js';
import { EXPECT_DIGESTS_OPTION } from './expected-digest.js';
import { VERIFY_OPTIONS, verify, type VerifyOptions } from './verify.js';

export const VERIFY_MANY_OPTIONS = {
  ...without(VERIFY_OPTIONS, 'against', 'expectDigest'),
  /** One digest for all the archives, as for copies, or one for each in their order. */
  expectDigests: EXPECT_DIGESTS_OPTION,
};
export type VerifyManyOptions = JobOptions & OptionsOf<typeof VERIFY_MANY_OPTIONS>;

/** The digest to expect of each archive. */
export function digestsFor(archives: string[], digests: string[] = []): (string | undefined)[] {
  if (digests.length <= 1) return archives.map(() => digests[0]);
  if (digests.length === archives.length) return digests;
  const message = `There are ${digests.length} digests for ${counted(archives.length, 'archive')}. Give one for all, or one for each.`;
  throw new ColdframeError('usage', message);
}

async function verdictOn(archive: string, options: VerifyOptions): Promise<ArchiveVerdict> {
  try {
    // The entries of all the archives together might not fit in memory.
    const report = without(
      await verify(archive, { ...options, onEntries: () => undefined }),
      'entries',
    );
    const isDamaged = report.damage.length + report.damagedFiles.length > 0;
    const status = report.ok ? 'whole' : isDamaged ? 'damaged' : 'different';
    return { archive, status, report, error: null };
  } catch (thrown) {
    const error = failureOf(thrown);
    return { archive, status: error.kind === 'damage' ? 'damaged' : 'failed', report: null, error };
  }
}

/** Verifies each archive in turn, whatever became of those before it. */
export async function verifyMany(
  archives: string[],
  options: VerifyManyOptions = {},
): Promise<VerifyManyReport> {
  const started = performance.now();
  checkOptions(VERIFY_MANY_OPTIONS, options);
  if (archives.length === 0) throw new ColdframeError('usage', 'Name the archives to verify.');
  const { against, expectDigest } = options as VerifyOptions;
  // Each would call the files of the others new.
  if (against)
    throw new ColdframeError('usage', 'Only one archive at a time can be compared with originals.');
  if (options.storedOnly && options.include?.length)
    throw new ColdframeError('usage', 'A check of the stored bytes cannot select files.');
  const digests = digestsFor(archives, options.expectDigests);
  const keyring = keyringForMany(options);
  const verdicts: ArchiveVerdict[] = [];
  for (const [index, archive] of archives.entries())
    verdicts.push(
      await verdictOn(archive, {
        ...options,
        keyring,
        expectDigest: digests[index] ?? expectDigest,
      }),
    );
  return {
    ok: verdicts.every(({ status }) => status === 'whole'),
    archives: verdicts,
    elapsedMs: performance.now() - started,
  };
}
