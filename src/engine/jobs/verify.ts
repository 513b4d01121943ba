import { fstatSync } from 'node:fs';
import { withArchive } from '../archive/archive.js';
import { auditArchive } from '../archive/audit.js';
import { isFile } from '../archive/entry.js';
import type { VerifyOptions } from '../options.js';
import { byPath } from '../path-text.js';
import type { Damage, VerifyReport } from '../reports.js';
import { compareWithDisk, requireComparable } from './against.js';
import { assessProtection, explainUnreadable } from './assess.js';
import { reportOf } from './file-report.js';
import { runJob } from './job.js';
import { recoverFilesOnAnyDevice, totalBytes } from './recover.js';
import { selectEntries } from './select-entries.js';

/** Checks every byte of the archive, decodes every file, and matches it with its SHA-256. */
export function verify(archive: string, options: VerifyOptions = {}): Promise<VerifyReport> {
  return runJob(options, (job) =>
    withArchive(archive, options, async (open) => {
      const entries = selectEntries(open);
      if (options.against) requireComparable(open, entries, options.against);
      const files = entries.filter(isFile);
      const { length } = open.last;
      const { size } = fstatSync(open.descriptor);

      job.begin('verifying', length + totalBytes(files), files.length);
      const audited = await auditArchive(open, (bytes) => job.advance(bytes));
      // What lies past a cut is one loss, however many frames it held.
      const present = ({ offset, length: bytes }: Damage): boolean =>
        size >= length || offset + bytes <= size;
      const damage = [...open.damage, ...audited.filter(present)];

      const reports = entries
        .filter((entry) => !isFile(entry))
        .map((entry) => reportOf(entry, { check: 'identical' }));
      await recoverFilesOnAnyDevice(open, files, job, (entry) => ({
        end({ recoveryMs, damage: fault }) {
          const failure =
            fault &&
            ({
              check: 'damaged',
              warnings: [`It is damaged: ${fault.message}.`] as string[],
            } as const);
          reports.push(reportOf(entry, { recoveryMs, check: 'identical', ...failure }));
        },
      }));
      reports.sort(byPath);
      const damagedFiles = reports
        .filter(({ check }) => check === 'damaged')
        .map(({ path }) => path);

      const protection = await assessProtection(open, damage, damagedFiles.length > 0, job);

      const differences = options.against
        ? await compareWithDisk(open, entries, options.against, job)
        : null;
      const { changed = [], missing = [], added = [], unreadable = [] } = differences ?? {};
      return {
        ...open.info(),
        ok: [damage, damagedFiles, changed, missing, added, unreadable].every(
          (list) => list.length === 0,
        ),
        entries: reports,
        damage,
        damagedFiles,
        uncommittedBytes: Math.max(0, size - length),
        protection,
        differences,
        device: job.dispatcher.description,
        elapsedMs: job.elapsedMs,
      };
    }).catch((error: unknown) => explainUnreadable(error, archive, job)),
  );
}
