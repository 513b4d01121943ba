import { existsSync, type BigIntStats } from 'node:fs';
import { isDeepStrictEqual } from 'node:util';
import { withArchive, type Archive } from '../../archive/archive.js';
import { isFile, type Entry, type FileEntry } from '../../archive/catalog/entry.js';
import { ColdframeError, causeOf, codeOf, damage } from '../../base/errors.js';
import { choiceOption, pathsOption, switchOption, type OptionsOf } from '../../base/option.js';
import { byPath, comparePaths, onDisk, parentOf, type PathText } from '../../base/path-text.js';
import { reportOf, withOmissions } from '../../files/file-report.js';
import { fileForLink, fittedTarget, linkedEntry, type Find } from '../../files/fitted-links.js';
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
import type { FittedPaths } from '../../store/names/fitted-paths.js';
import { NAME_SYSTEMS, nameSystemFor } from '../../store/names/name-rules.js';
import { fittedPathsOf, renamedAmong } from './renaming.js';
import { LeftAlone, TargetFolder } from './target-folder.js';
import { warningsOf } from './warnings.js';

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
  /** Whose rules the restored names must keep to; by default, this system's. Windows always has its own. */
  names: choiceOption(NAME_SYSTEMS, {
    flag: '--names <system>',
    help: "change the names that this system's drives do not allow",
  }),
  /** End without waiting until the drive has stored the files. */
  skipFlush: switchOption({
    flag: '--skip-flush',
    help: 'do not wait until the drive has stored the files',
  }),
};
export type ExtractOptions = JobOptions & OptionsOf<typeof EXTRACT_OPTIONS>;

/** After these, no other file would fare better. */
const FULL_DRIVE = ['ENOSPC', 'EDQUOT', 'EROFS'];
const NO_LINKS =
  process.platform === 'win32'
    ? "it is a link, which needs an NTFS drive, and Developer Mode or an administrator's rights"
    : 'it is a link, and this drive has none';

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
  /** The files that take the place of links, where none can be made. */
  private readonly forLinks = new Map<PathText, FileEntry>();
  private readonly find: Find = (path) => findIfListed(this.archive, path);

  constructor(
    private readonly archive: Archive,
    private readonly target: TargetFolder,
    private readonly job: Job,
    private readonly dryRun: boolean,
    private readonly paths?: FittedPaths,
  ) {}

  async run({ entries, parents }: RestoreSelection): Promise<void> {
    const unselected = new Set(parents);
    const folders = [...parents, ...entries.filter(({ type }) => type === 'folder')]
      .sort(byPath)
      .filter((entry) => this.tryTo(entry, () => this.target.makeFolder(entry.path, entry)));

    const links = entries.filter(({ type }) => type === 'link');
    const canLink = links.length === 0 || this.target.canLink();
    for (const link of canLink ? [] : links) {
      const file = fileForLink(link, this.find);
      if (this.target.hasLink(link.path, this.targetOf(link))) this.done(link);
      else if (file) this.forLinks.set(link.path, file);
      else this.fail(link, new Error(NO_LINKS));
    }

    const wanted = await this.wantedOf([...entries.filter(isFile), ...this.forLinks.values()]);
    if (this.dryRun) for (const entry of wanted) this.restored.push(reportOf(entry));
    else await this.writeFiles(wanted);

    // Links come last, so that nothing can be written through one.
    for (const link of canLink ? links : []) {
      const leadsTo = this.paths && linkedEntry(link, this.find);
      const make = (): void => this.target.makeLink(link, this.targetOf(link), leadsTo);
      if (this.tryTo(link, make)) this.done(link);
    }
    for (const entry of folders.reverse()) {
      this.target.finishFolder(entry, !unselected.has(entry));
      if (!unselected.has(entry)) this.done(entry);
    }
  }

  linksAsFiles(): PathText[] {
    const paths = this.restored.map(({ path }) => path);
    return paths.filter((path) => this.forLinks.has(path)).sort(comparePaths);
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

  private targetOf(link: Entry): PathText {
    return this.paths ? fittedTarget(link, this.paths, this.find) : (link.linkTarget ?? '');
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
      const isAll = !options.paths?.length && !options.include?.length;
      const system = nameSystemFor(options.names);
      const paths = fittedPathsOf(open, system, isAll ? selection.entries : undefined);
      const folder = new TargetFolder(target, {
        paths,
        force,
        dryRun,
        skipOwners: options.skipOwners,
        archive: open.store.stats(),
        holds: (path) => !!findIfListed(open, path),
      });
      const extraction = new Extraction(open, folder, job, dryRun, paths);
      await extraction.run(selection).finally(() => folder.close());
      const { restored, failed, alreadyThere } = extraction;
      const notRestored = [...folder.notRestored]
        .map(([what, paths]) => ({ what, paths: paths.sort(comparePaths) }))
        .sort((a, b) => b.paths.length - a.paths.length || comparePaths(a.what, b.what));
      const findings = {
        renamed: renamedAmong(restored, paths).sort(byPath),
        linksAsFiles: extraction.linksAsFiles(),
        dangling: extraction.danglingLinks(selection),
        notRestored,
      };
      const flushes = !dryRun && !options.skipFlush;
      const files = restored.filter(({ type }) => type === 'file').map(({ path }) => path);
      const flushed = flushes && (await job.waitFor(folder.flush(files, () => job.advance())));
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
        ...findings,
        flushed,
        omitted: selection.omitted,
        warnings: warningsOf(findings, folder, flushes && !flushed),
        ...job.dispatcher.report(),
        elapsedMs: job.elapsedMs,
      };
    }),
  );
}
