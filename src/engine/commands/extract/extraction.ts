import type { BigIntStats } from 'node:fs';
import { isDeepStrictEqual } from 'node:util';
import type { Archive } from '../../archive/archive.js';
import { isFile, type Entry, type FileEntry } from '../../archive/catalog/entry.js';
import { absentSentence } from '../../archive/set/part-files.js';
import { sum } from '../../base/collections.js';
import { ColdframeError, causeOf, codeOf, damage } from '../../base/errors.js';
import { byPath, parentOf, type PathText } from '../../base/path-text.js';
import { reportOf } from '../../files/file-report.js';
import { fileForLink, fittedTarget, linkedEntry, type Find } from '../../files/fitted-links.js';
import { findIfListed } from '../../files/follow-links.js';
import { PartNeeds } from '../../files/needed-parts.js';
import type { RestoreSelection } from '../../files/restore-selection.js';
import type { Job } from '../../pipeline/job.js';
import { UnreadableInput } from '../../pipeline/read/input-errors.js';
import { hashInputs } from '../../pipeline/read/read-files.js';
import { recoverFilesOnAnyDevice } from '../../pipeline/restore/recover.js';
import { totalBytes, type Recovery } from '../../pipeline/restore/recovery.js';
import { DiskInput } from '../../pipeline/scan/input.js';
import type { ExtractReport, FileReport } from '../../reports.js';
import { folderListings } from '../../store/disk.js';
import type { Findings } from './findings.js';
import type { GuardedTarget } from './guarded-target.js';
import { renamedAmong } from './renaming.js';
import { LeftAlone } from './target-folder.js';

/** Of the files that lack one part. A set's index may list millions whose parts are all away. */
const MOST_NAMED = 1000;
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

/** A later commit may have changed one of the two names of a hard link. */
export function isStillLinked(entry: Entry, archive: Archive): boolean {
  const traits = (one?: Entry): unknown[] => [
    one?.content?.sha256,
    one?.permissions,
    one?.ownership,
    one?.extended,
  ];
  return isDeepStrictEqual(traits(entry), traits(findIfListed(archive, entry.hardLink ?? '')));
}

export class Extraction {
  readonly restored: FileReport[] = [];
  readonly failed: ExtractReport['failed'] = [];
  alreadyThere = 0;
  /** The hashes of the files that this job wrote and that others are hard links to. */
  private readonly written = new Map<PathText, string | undefined>();
  private readonly listings = folderListings();
  /** The files that take the place of links, where none can be made. */
  private readonly forLinks = new Map<PathText, FileEntry>();
  private readonly find: Find = (path) => findIfListed(this.archive, path);

  private readonly needs: PartNeeds;

  constructor(
    private readonly archive: Archive,
    private readonly target: GuardedTarget,
    private readonly job: Job,
  ) {
    this.needs = new PartNeeds(archive);
  }

  async run({ entries, parents }: Pick<RestoreSelection, 'entries' | 'parents'>): Promise<void> {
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

    const lacking = await this.wantedOf([...entries.filter(isFile), ...this.forLinks.values()]);
    const wanted = lacking.filter((entry) => this.hasParts(entry));
    if (this.target.settings.dryRun)
      for (const entry of wanted) this.restored.push(reportOf(entry));
    else await this.writeFiles(wanted);

    // Links come last, so that nothing can be written through one.
    for (const link of canLink ? links : []) {
      const leadsTo = this.target.fitted && linkedEntry(link, this.find);
      const make = (): void => this.target.makeLink(link, this.targetOf(link), leadsTo);
      if (this.tryTo(link, make)) this.done(link);
    }
    for (const entry of folders.reverse()) {
      this.target.finishFolder(entry, !unselected.has(entry));
      if (!unselected.has(entry)) this.done(entry);
    }
  }

  /** Waits until the drive has stored what was written, and says what became of it all. */
  async findings(): Promise<Findings> {
    const { restored, target, job } = this;
    const { dryRun, skipFlush } = target.settings;
    const pathsOf = (wanted: Entry['type']): PathText[] =>
      restored.filter(({ type }) => type === wanted).map(({ path }) => path);
    const files = pathsOf('file');
    const flushes = !dryRun && !skipFlush;
    return {
      ...target.findings,
      alreadyThere: this.alreadyThere,
      restoredFiles: files.length,
      restoredBytes: sum(restored, ({ originalBytes }) => originalBytes),
      failed: this.failed,
      damage: this.archive.damage,
      neededParts: this.needs.needed,
      renamed: renamedAmong(restored, target.fitted),
      linksAsFiles: files.filter((path) => this.forLinks.has(path)),
      dangling: dryRun ? [] : pathsOf('link').filter((path) => target.leadsNowhere(path)),
      flushed: flushes && (await job.waitFor(target.flush(files, () => job.advance()))),
    };
  }

  private hasParts(entry: FileEntry): boolean {
    const absent = this.needs.note(entry);
    if (absent === undefined) return true;
    const reason = absentSentence(absent);
    if (this.needs.filesOf(absent) <= MOST_NAMED)
      this.failed.push({ path: entry.path, reason, damaged: false, leftAlone: false });
    return false;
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
    for (const entry of linked) {
      const { path, hardLink = '', content } = entry;
      const isNew = [path, hardLink].every((name) => this.written.get(name) === content.sha256);
      if (isNew && isStillLinked(entry, this.archive)) this.target.joinNames(path, hardLink);
    }
  }

  private targetOf(link: Entry): PathText {
    const { fitted } = this.target;
    return fitted ? fittedTarget(link, fitted, this.find) : (link.linkTarget ?? '');
  }

  done(entry: Entry, recoveryMs: number | null = null): void {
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

  tryTo(entry: Entry, action: () => void): boolean {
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
