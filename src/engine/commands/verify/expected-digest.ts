import * as z from 'zod/mini';
import { storedArchiveIn, withArchiveFile } from '../../archive/open-archive.js';
import { badText, optionOf } from '../../base/option.js';
import type { VerifyReport } from '../../reports.js';

const EXPECTED = 'a digest of 64 hexadecimal digits, as "info" prints it';
const DIGEST = z.string().check(z.regex(/^[0-9a-f]{64}$/i));

export const EXPECT_DIGEST_OPTION = optionOf<string>(DIGEST, EXPECTED);

export const EXPECT_DIGESTS_OPTION = optionOf<string[]>(
  z.array(DIGEST),
  `a list, each ${EXPECTED}`,
  {
    flag: '--expect-digest <digest>',
    help: 'the digest that was recorded: one for all the archives, or one for each',
    parse(text, before = []) {
      if (!DIGEST.safeParse(text).success) throw badText(EXPECTED);
      return [...before, text];
    },
  },
);

/** An archive that has been added to still has the commit that was recorded. */
function commitWith(digest: string, archive: string): Promise<number | null> {
  return withArchiveFile(archive, (file) => {
    const open = storedArchiveIn(file, archive);
    const found = open.readableCommits().find(({ number }) => open.at(number).digest === digest);
    return found?.number ?? null;
  });
}

/** The report, with what was expected of it. */
export async function heldToDigest(report: VerifyReport, given?: string): Promise<VerifyReport> {
  const digest = given?.toLowerCase();
  if (digest === undefined) return report;
  if (digest === report.digest) return { ...report, expected: { digest, commit: report.commit } };
  return {
    ...report,
    ok: false,
    expected: { digest, commit: await commitWith(digest, report.archive) },
  };
}

export function isUnexpected({
  expected,
  digest,
}: Pick<VerifyReport, 'expected' | 'digest'>): boolean {
  return expected !== undefined && expected.digest !== digest;
}
