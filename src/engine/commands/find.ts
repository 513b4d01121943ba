import type { Archive } from '../archive/archive.js';
import type { Entry } from '../archive/catalog/entry.js';
import { keyringForMany } from '../archive/keys/keyring.js';
import { withArchive } from '../archive/open-archive.js';
import { without } from '../base/collections.js';
import { ColdframeError, damage, orDamage } from '../base/errors.js';
import { selectingMatcher } from '../base/globs.js';
import { GLOB, type OptionsOf } from '../base/option.js';
import { byPath, type PathText } from '../base/path-text.js';
import { reportOf } from '../files/file-report.js';
import { findIfListed } from '../files/follow-links.js';
import { OPEN_OPTIONS } from '../options.js';
import { runJob, type Job } from '../pipeline/job.js';
import type { FindReport, FoundPath, Omission } from '../reports.js';
import { requireRoomFor } from '../runtime/entry-limit.js';
import type { RuntimeHooks } from '../runtime/runtime.js';
import { failureOf } from './failure.js';

export const FIND_OPTIONS = without(OPEN_OPTIONS, 'commit');
export type FindOptions = RuntimeHooks & OptionsOf<typeof FIND_OPTIONS>;

/** The versions of the paths that match in one archive, gathered commit by commit. */
class Search {
  readonly found: FoundPath[] = [];
  readonly leftOut = new Map<PathText, Omission>();
  readonly faults = new Set<string>();
  private readonly latest = new Map<PathText, FoundPath>();

  constructor(
    private readonly archive: Archive,
    private readonly matches: ReturnType<typeof selectingMatcher>,
  ) {}

  async run(job: Job): Promise<void> {
    const last = this.archive.last.commit.number;
    let hasGap = false;
    for (let number = 1; number <= last; number++) {
      const view = orDamage(() => this.archive.at(number));
      if (view instanceof ColdframeError) this.faults.add(`commit ${number} cannot be read`);
      else this.searchCommit(view, hasGap || number === last);
      hasGap = view instanceof ColdframeError;
      await job.advance();
    }
    for (const version of this.latest.values()) {
      version.current = version.lastCommit === last;
      while (version.lastCommit < last && this.holds(version.lastCommit + 1, version.path))
        version.lastCommit++;
    }
  }

  /** The pages that a commit did not write are those of the one before. */
  private searchCommit(view: Archive, inFull: boolean): void {
    const { catalog } = view;
    const take = (entries: Iterable<Entry>): void => {
      for (const entry of entries)
        if (this.matches(entry.path, entry.type === 'folder'))
          this.note(entry, catalog.commit.number);
    };
    // A full listing goes on past a lost page.
    const fault = inFull ? undefined : orDamage(() => take(catalog.ownEntries()));
    if (inFull || fault) take(catalog.entries());
    for (const one of catalog.omitted)
      if (this.matches(one.path, true)) this.leftOut.set(one.path, one);
    for (const { what } of view.damage) this.faults.add(what);
  }

  private note(entry: Entry, commit: number): void {
    const { path, type, originalBytes, sha256, modified, linkTarget, parts } = reportOf(entry);
    const before = this.latest.get(path);
    if (before?.type === type && before.sha256 === sha256 && before.linkTarget === linkTarget) {
      Object.assign(before, { lastCommit: commit, modified, parts });
      return;
    }
    if (before) before.lastCommit = commit - 1;
    const facts = { path, type, originalBytes, sha256, modified, linkTarget, parts };
    const version = {
      archive: this.archive.path,
      ...facts,
      firstCommit: commit,
      lastCommit: commit,
      current: false,
    };
    this.latest.set(path, version);
    requireRoomFor(this.found.push(version));
  }

  private holds(commit: number, path: PathText): boolean {
    const entry = orDamage(() => findIfListed(this.archive.at(commit), path));
    return entry !== undefined && !(entry instanceof ColdframeError);
  }
}

/**
 * Looks for what a glob matches, as `include` does, in every commit of each archive. It reads only
 * catalogs. An archive that cannot be searched, or not in full, is among the `failures`.
 */
export function find(
  glob: string,
  archives: string[],
  options: FindOptions = {},
): Promise<FindReport> {
  return runJob(FIND_OPTIONS, { ...options, device: 'cpu' }, async (job) => {
    if (!GLOB.safeParse(glob).success)
      throw new ColdframeError('usage', 'The glob cannot be empty or start with a slash.');
    const matches = selectingMatcher(glob);
    const keyring = keyringForMany(options);
    const report: FindReport = { matches: [], leftOut: [], plain: [], failures: [] };
    job.begin('scanning', 0, archives.length);
    for (const archive of archives) {
      await withArchive(archive, { keyring }, async (open) => {
        if (!open.encryption) report.plain.push(archive);
        const search = new Search(open, matches);
        await search.run(job);
        for (const version of search.found.sort(byPath)) report.matches.push(version);
        for (const one of [...search.leftOut.values()].sort(byPath))
          report.leftOut.push({ archive, ...one });
        const [fault] = search.faults;
        if (fault)
          throw damage(`${archive} is damaged, so the search may have missed something: ${fault}.`);
      }).catch((error: unknown) => report.failures.push({ archive, ...failureOf(error) }));
      await job.advance(0, 1);
    }
    return report;
  });
}
