import { existsSync, type BigIntStats } from 'node:fs';
import { isDeepStrictEqual } from 'node:util';
import { withArchive, type Archive } from '../../archive/archive.js';
import { isFile, type Entry, type FileEntry } from '../../archive/catalog/entry.js';
import { ColdframeError, causeOf, codeOf, damage } from '../../base/errors.js';
import { pathsOption, switchOption, type OptionsOf } from '../../base/option.js';
import { byPath, comparePaths, onDisk, parentOf, type PathText } from '../../base/path-text.js';
import { counted } from '../../base/wording.js';
import { reportOf, withOmissions } from '../../files/file-report.js';
import { findIfListed } from '../../files/follow-links.js';
import { selectForRestore, type RestoreSelection } from '../../files/restore-selection.js';
import { INCLUDE_OPTIONS, OWNER_OPTIONS, READ_OPTIONS, type JobOptions } from '../../options.js';
import { runJob, type Job } from '../../pipeline/job.js';
import { UnreadableInput } from '../../pipeline/read/input-errors.js';
import { hashInputs } from '../../pipeline/read/read-files.js';
import { recoverFilesOnAnyDevice } from '../../pipeline/restore/recover.js';
import { totalBytes, type Recovery } from '../../pipeline/restore/recovery.js';
import { DiskInput } from '../../pipeline/scan/input.js';
import type { ExtractReport, FileReport } from '../../reports.js';
import { folderListings } from '../../store/disk.js';
import { LeftAlone, TargetFolder } from './target-folder.js';

export const EXTRACT_OPTIONS = {
  ...READ_OPTIONS,
  ...INCLUDE_OPTIONS,
  ...OWNER_OPTIONS,
  /** Files or folders in the archive; by default, all. What their links lead to comes too. */
  paths: pathsOption(),
  /** Replace files that exist with other content. */
  force: switchOption({ flag: '--force', help: 'replace files that differ' }),
  /** Say what would happen, and write nothing. */
  dryRun: switchOption({
    flag: '--dry-run',
    help: 'say what would be replaced, and write nothing',
  }),
};
export type ExtractOptions = JobOptions & OptionsOf<typeof EXTRACT_OPTIONS>;

/** After these, no other file would fare better. */
const FULL_DRIVE = ['ENOSPC', 'EDQUOT', 'EROFS'];

export function requireTree(archive: Archive, entries: Entry[]): void {
  const firstWithin = new Map<PathText, PathText>();
  for (const { path } of entries) {
    for (let above = parentOf(path); above && !firstWithin.has(above); above = parentOf(above))
      firstWithin.set(above, path);
  }
  for (const { path, type } of entries) {
    const within = type === 'folder' ? undefined : firstWithin.get(path);
    if (within !== undefined)
      throw damage(
        `${archive.path} is refused: it would write ${within} through ${path}, which is not a folder.`,
      );
  }
}

class Extraction {
  readonly restored: FileReport[] = [];
  readonly failed: ExtractReport['failed'] = [];
  alreadyThere = 0;
  /** The hashes of the files that this job wrote and that others are hard links to. */
  private readonly written = new Map<PathText, string | undefined>();
  private readonly listings = folderListings();

  constructor(
    private readonly archive: Archive,
    private readonly target: TargetFolder,
    private readonly job: Job,
    private readonly dryRun: boolean,
  ) {}

  async run({ entries, parents }: RestoreSelection): Promise<void> {
    const unselected = new Set(parents);
    const folders = [...parents, ...entries.filter(({ type }) => type === 'folder')]
      .sort(byPath)
      .filter((entry) => this.tryTo(entry, () => this.target.makeFolder(entry.path, entry)));

    const wanted = await this.wantedOf(entries.filter(isFile));
    if (this.dryRun) for (const entry of wanted) this.restored.push(reportOf(entry));
    else await this.writeFiles(wanted);

    // Links come last, so that nothing can be written through one.
    for (const entry of entries) {
      if (entry.type === 'link' && this.tryTo(entry, () => this.target.makeLink(entry)))
        this.done(entry);
    }
    for (const entry of folders.reverse()) {
      this.target.finishFolder(entry, !unselected.has(entry));
      if (!unselected.has(entry)) this.done(entry);
    }
  }

  /** Restored links that lead nowhere, though the archive does not record their data as left out. */
  danglingLinks({ omitted }: RestoreSelection): PathText[] {
    if (this.dryRun) return [];
    const explained = new Set(omitted.map(({ path }) => path));
    return this.restored
      .filter(({ type, path }) => type === 'link' && !explained.has(path))
      .map(({ path }) => path)
      .filter((path) => !existsSync(onDisk(this.target.locationOf(path))));
  }

  private async writeFiles(wanted: FileEntry[]): Promise<void> {
    const linked = wanted.filter(({ hardLink }) => hardLink !== undefined);
    for (const { path, hardLink = '' } of linked)
      this.written.set(path, undefined).set(hardLink, undefined);

    this.job.begin('restoring', totalBytes(wanted), wanted.length);
    await recoverFilesOnAnyDevice(this.archive, wanted, this.job, {
      draftFor: (entry) => this.target.draftFor(entry),
      done: (recovery) => this.conclude(recovery),
    });
    for (const { path, hardLink = '', content, permissions, ownership, extended } of linked) {
      // A later commit may have changed one of the two names.
      const first = findIfListed(this.archive, hardLink);
      const isAlike = isDeepStrictEqual(
        [first?.permissions, first?.ownership, first?.extended],
        [permissions, ownership, extended],
      );
      if (isAlike && [path, hardLink].every((name) => this.written.get(name) === content.sha256)) {
        this.target.joinNames(path, hardLink);
      }
    }
  }

  private done(entry: Entry, recoveryMs: number | null = null): void {
    this.restored.push(reportOf(entry, { check: 'identical', recoveryMs }));
  }

  private fail({ path }: Entry, error: unknown): void {
    if (error instanceof ColdframeError) throw error;
    if (FULL_DRIVE.includes(codeOf(error) ?? '')) {
      throw new ColdframeError('failed', `Cannot restore ${path}: ${causeOf(error)}.`, {
        cause: error,
      });
    }
    this.failed.push({
      path,
      reason: causeOf(error),
      damaged: false,
      leftAlone: error instanceof LeftAlone,
    });
  }

  private tryTo(entry: Entry, action: () => void): boolean {
    try {
      action();
      return true;
    } catch (error) {
      this.fail(entry, error);
      return false;
    }
  }

  /** The files that are not there already, and that may replace what is. */
  private async wantedOf(files: FileEntry[]): Promise<FileEntry[]> {
    const { target, job } = this;
    const wanted: FileEntry[] = [];
    const want = (entry: FileEntry, stats?: BigIntStats): boolean =>
      this.tryTo(entry, () => {
        target.requireReplaceable(entry.path, stats);
        wanted.push(entry);
      });

    const alike = new Map<DiskInput, [FileEntry, BigIntStats]>();
    for (const entry of files) {
      this.tryTo(entry, () => {
        const { path, content } = entry;
        const location = target.locationOf(path);
        const stats = target.isFresh(parentOf(path)) ? undefined : target.existing(path);
        if (stats?.isFile() && Number(stats.size) === content.size)
          alike.set(new DiskInput(path, location, stats, this.listings), [entry, stats]);
        else want(entry, stats);
      });
      await job.advance();
    }
    for await (const [file, outcome] of hashInputs([...alike.keys()], job)) {
      const [entry, stats] = alike.get(file) as [FileEntry, BigIntStats];
      if (outcome instanceof UnreadableInput) this.fail(entry, outcome);
      else if (outcome !== entry.content.sha256) want(entry, stats);
      else {
        target.claim(entry.path, stats);
        this.alreadyThere++;
        this.done(entry);
      }
    }
    return wanted;
  }

  private conclude({ entry, recoveryMs, damage: fault, draft }: Recovery): void {
    const { path, content } = entry;
    if (fault) this.failed.push({ path, reason: fault.message, damaged: true, leftAlone: false });
    if (!this.tryTo(entry, () => this.target.settleDraft(path, draft)) || fault) return;
    if (this.written.has(path)) this.written.set(path, content.sha256);
    this.done(entry, recoveryMs);
  }
}

function notRestoredWarnings(notRestored: ExtractReport['notRestored']): string[] {
  const MOST = 8;
  const warnings = notRestored.slice(0, MOST).map(({ what, paths }) => {
    const narrowed = ['group', 'access list'].includes(what)
      ? ' Nobody has gained access by that.'
      : '';
    return `The ${what} could not be restored for ${counted(paths.length, 'path')}, such as ${paths[0]}.${narrowed}`;
  });
  const more = notRestored.length - MOST;
  return more > 0 ? [...warnings, `Nor could ${counted(more, 'other attribute')}.`] : warnings;
}

/** Restores files into a folder. Each gets its name only once its SHA-256 has matched. */
export function extract(
  archive: string,
  target: string,
  options: ExtractOptions = {},
): Promise<ExtractReport> {
  return runJob(EXTRACT_OPTIONS, options, (job) =>
    withArchive(archive, options, async (open) => {
      const { force, dryRun = false } = options;
      const selection = selectForRestore(open, options);
      requireTree(open, selection.entries);
      const folder = new TargetFolder(target, {
        force,
        dryRun,
        skipOwners: options.skipOwners,
        archive: open.store.stats(),
        holds: (path) => !!findIfListed(open, path),
      });
      const extraction = new Extraction(open, folder, job, dryRun);
      await extraction.run(selection).finally(() => folder.close());
      const { restored, failed, alreadyThere } = extraction;
      const notRestored = [...folder.notRestored]
        .map(([what, paths]) => ({ what, paths: paths.sort(comparePaths) }))
        .sort((a, b) => b.paths.length - a.paths.length || comparePaths(a.what, b.what));
      const kept = folder.keptTheirOwners;
      const dangling = extraction.danglingLinks(selection);
      return {
        archive,
        target,
        dryRun,
        entries: withOmissions(restored.sort(byPath), selection.omitted),
        alreadyThere,
        restoredBytes: restored.reduce((sum, { originalBytes }) => sum + originalBytes, 0),
        damage: open.damage,
        failed: failed.sort(byPath),
        replaced: [...folder.replaced].sort(comparePaths),
        dangling,
        notRestored,
        omitted: selection.omitted,
        warnings: [
          ...notRestoredWarnings(notRestored),
          ...(kept.length > 0
            ? [
                `Owners, access lists and attributes were left as they are on ${counted(kept.length, 'folder')} that existed, such as ${kept.at(-1)}. A forced restore sets them.`,
              ]
            : []),
          ...(folder.unsetAttributes > 0
            ? ['This drive did not take some permissions, times or hard links.']
            : []),
          ...(dangling.length > 0
            ? [
                `The target is missing for ${counted(dangling.length, 'link')}, such as ${dangling[0]}.`,
              ]
            : []),
        ],
        ...job.dispatcher.report(),
        elapsedMs: job.elapsedMs,
      };
    }),
  );
}
