import type { ArchiveInfo } from '../reports.js';

/** The archive's length at the commit that was read. Its ratio owes nothing to later commits. */
export function bytesAtCommit({ commit, commits, archiveBytes }: ArchiveInfo): number {
  return commits.find(({ number }) => number === commit)?.archiveBytes || archiveBytes;
}
