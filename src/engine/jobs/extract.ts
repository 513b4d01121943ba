import { fstatSync } from 'node:fs';
import { withArchive, type Archive } from '../archive/archive.js';
import { isFile, type Entry, type FileEntry } from '../archive/entry.js';
import { ColdframeError, causeOf, codeOf, damage } from '../errors.js';
import { folderListings } from '../layout/disk-probe.js';
import type { ExtractOptions } from '../options.js';
import { byPath, parentOf } from '../path-text.js';
import type { ExtractReport, FileReport, PathText } from '../reports.js';
import { reportOf } from './file-report.js';
import { DiskInput } from './input.js';
import { runJob, type Job } from './job.js';
import { hashInput } from './read-input.js';
import { recoverFilesOnAnyDevice, totalBytes, type Receiver } from './recover.js';
import { selectEntries } from './select-entries.js';
import { TargetFolder, type DraftFile } from './target-folder.js';

/** After these, no other file would fare better. */
const FULL_DRIVE = ['ENOSPC', 'EDQUOT', 'EROFS'];

function requireTree(archive: Archive, entries: Entry[]): void {
  const leaves = new Set(entries.filter(({ type }) => type !== 'folder').map(({ path }) => path));
  for (const { path } of entries) {
    for (let above = parentOf(path); above; above = parentOf(above)) {
      if (leaves.has(above))
        throw damage(
          `${archive.path} is refused: it would write ${path} through ${above}, which is no folder.`,
        );
    }
  }
}

class Extraction {
  readonly restored: FileReport[] = [];
  readonly failed: ExtractReport['failed'] = [];
  alreadyThere = 0;
  private draft?: DraftFile;
  /** The hashes of the files that this job wrote and that others are hard links to. */
  private readonly written = new Map<PathText, string | undefined>();
  private readonly listings = folderListings();

  constructor(
    private readonly archive: Archive,
    private readonly target: TargetFolder,
    private readonly job: Job,
  ) {}

  async run(entries: Entry[]): Promise<void> {
    const folders = entries.filter(
      (entry) =>
        entry.type === 'folder' &&
        this.tryTo(entry, () => this.target.makeFolder(entry.path, entry.permissions)),
    );

    const wanted: FileEntry[] = [];
    for (const entry of entries)
      if (isFile(entry) && (await this.isWanted(entry))) wanted.push(entry);
    const linked = wanted.filter(({ hardLink }) => hardLink !== undefined);
    for (const { path, hardLink = '' } of linked)
      this.written.set(path, undefined).set(hardLink, undefined);

    this.job.begin('restoring', totalBytes(wanted), wanted.length);
    try {
      await recoverFilesOnAnyDevice(this.archive, wanted, this.job, (entry) => this.receive(entry));
    } finally {
      this.draft?.discard();
    }
    for (const { path, hardLink = '', content } of linked) {
      if ([path, hardLink].every((name) => this.written.get(name) === content.sha256)) {
        this.target.joinNames(path, hardLink);
      }
    }

    // Links come last, so that nothing can be written through one.
    for (const entry of entries) {
      if (entry.type === 'link' && this.tryTo(entry, () => this.target.makeLink(entry)))
        this.done(entry);
    }
    for (const entry of folders.reverse()) {
      this.target.finishFolder(entry);
      this.done(entry);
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
    this.failed.push({ path, reason: causeOf(error), damaged: false });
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

  /** False for a file that is there already, or that may not replace what is. */
  private async isWanted(entry: FileEntry): Promise<boolean> {
    const { path, content } = entry;
    await this.job.advance();
    try {
      const stats = this.target.existing(path);
      if (stats?.isFile() && Number(stats.size) === content.size) {
        const file = new DiskInput(path, this.target.locationOf(path), stats, this.listings);
        if ((await hashInput(file, this.job)) === content.sha256) {
          this.target.claim(path, stats);
          this.alreadyThere++;
          this.done(entry);
          return false;
        }
      }
      this.target.requireReplaceable(path, stats);
      return true;
    } catch (error) {
      this.fail(entry, error);
      return false;
    }
  }

  private receive(entry: FileEntry): Receiver {
    this.draft?.discard();
    let healthy = this.tryTo(entry, () => (this.draft = this.target.draftFile(entry)));
    return {
      write: (bytes) => {
        healthy &&= this.tryTo(entry, () => this.draft?.write(bytes));
      },
      end: ({ damage: fault, recoveryMs }) => {
        if (fault) this.failed.push({ path: entry.path, reason: fault.message, damaged: true });
        if (healthy && !fault && this.tryTo(entry, () => this.draft?.keep())) {
          if (this.written.has(entry.path)) this.written.set(entry.path, entry.content.sha256);
          this.done(entry, recoveryMs);
        } else {
          this.draft?.discard();
        }
        this.draft = undefined;
      },
    };
  }
}

/** Restores files into a folder. Each gets its name only once its SHA-256 has matched. */
export function extract(
  archive: string,
  target: string,
  options: ExtractOptions = {},
): Promise<ExtractReport> {
  return runJob(options, (job) =>
    withArchive(archive, options, async (open) => {
      const entries = selectEntries(open, options.paths);
      requireTree(open, entries);
      const folder = new TargetFolder(
        target,
        options.force ?? false,
        fstatSync(open.descriptor, { bigint: true }),
      );
      const extraction = new Extraction(open, folder, job);
      await extraction.run(entries);
      const { restored, failed, alreadyThere } = extraction;
      return {
        archive,
        target,
        entries: restored.sort(byPath),
        alreadyThere,
        restoredBytes: restored.reduce((sum, { originalBytes }) => sum + originalBytes, 0),
        damage: open.damage,
        failed: failed.sort(byPath),
        warnings:
          folder.unsetAttributes > 0
            ? ['This drive did not take some permissions, times or hard links.']
            : [],
        device: job.dispatcher.description,
        elapsedMs: job.elapsedMs,
      };
    }),
  );
}
