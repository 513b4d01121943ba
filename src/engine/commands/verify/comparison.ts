import type { Archive } from '../../archive/archive.js';
import { isFile, type Attributes, type Entry } from '../../archive/catalog/entry.js';
import { isContentOnly, sourceForm } from '../../archive/catalog/wrapping.js';
import { byPath, comparePaths, isWithinAny, type PathText } from '../../base/path-text.js';
import { keptByContent } from '../../files/content.js';
import { findIfListed } from '../../files/follow-links.js';
import { Inclusion, type Candidate } from '../../files/inclusion.js';
import type { Job } from '../../pipeline/job.js';
import { ChangedInput, UnreadableInput, orUnreadable } from '../../pipeline/read/input-errors.js';
import { hashInputs } from '../../pipeline/read/read-files.js';
import { APPEARED, CHANGED_LATE } from '../../pipeline/scan/changed-since.js';
import { Gatherer } from '../../pipeline/scan/gatherer.js';
import { fileOfHandle, type DiskInput } from '../../pipeline/scan/input.js';
import { changesAt } from '../../pipeline/scan/scan.js';
import { EXCLUDED, otherThan, type ScanRoot, type Sighting } from '../../pipeline/scan/walk.js';
import type { Differences, Omission } from '../../reports.js';
import { realPath } from '../../store/disk.js';
import { contentNameOf } from '../../wrappers/registry.js';
import type { Pairing } from './counterparts.js';
import { LastLook, type Looked, type Tally } from './last-look.js';
import type { RestoredCopy } from './restored-copy.js';
import { SeenEntries } from './seen-entries.js';

interface Sides {
  archive: Archive;
  pairing: Pairing;
  roots: ScanRoot[];
  copy: RestoredCopy;
  include?: string[];
}

interface Stretch {
  files: DiskInput[];
  others: Attributes[];
  watched: Looked['others'];
}

type Matches = Map<DiskInput, { sha256: string; tally: Tally }>;
type Findings = Omit<Differences, 'compared' | 'beside' | 'archiveInside' | 'keyInside'>;

/** What has been found so far. Of the paths that match, it keeps a few bytes each. */
export class Comparison {
  /** The folders that were reached through links, by their real paths. */
  readonly linkedFolders = new Set<string>();
  private readonly found: Findings = {
    ...{ identical: 0, contentMatched: 0, changed: [], missing: [], added: [], unreadable: [] },
    ...{ renamed: [], linksAsFiles: [], filesOutside: 0, excluded: [] },
  };
  private readonly unexamined: Omission[] = [];
  private readonly lastLook = new LastLook();
  private readonly seen: SeenEntries;
  private readonly inclusion: Inclusion;
  private readonly covered: Set<PathText>;
  private readonly rootNumbers: Map<ScanRoot, number>;

  constructor(
    private readonly sides: Sides,
    private readonly job: Job,
  ) {
    const { archive, pairing, roots, include } = sides;
    this.seen = new SeenEntries(archive.catalog);
    this.inclusion = new Inclusion(include);
    this.covered = new Set(pairing.coversAll ? [''] : roots.map(({ path }) => path));
    this.rootNumbers = new Map(roots.map((root, number) => [root, number]));
  }

  async gather(sighted: (Sighting | Omission)[]): Promise<Stretch> {
    const gatherer = new Gatherer();
    const watched: Stretch['watched'] = [];
    for (const one of sighted) {
      if (gatherer.take(one) && 'stats' in one && (one.names || one.linkTarget !== undefined)) {
        const { path, location, names, linkTarget, root } = one;
        if (names && one.isFollowed && path !== root.path)
          orUnreadable(() => this.linkedFolders.add(realPath(location)));
        watched.push({ path, location, names, linkTarget, root: this.rootNumbers.get(root) ?? 0 });
      }
      await this.job.advance();
    }
    for (const one of gatherer.omitted) {
      // A folder that cannot be read may hold a match.
      const mayHold = one.missing && findIfListed(this.sides.archive, one.path)?.type === 'folder';
      if (mayHold || this.isIncluded(one)) this.unexamined.push(one);
    }
    const files = gatherer.files.filter(({ attributes }) => this.isIncluded(attributes));
    return { files, others: gatherer.others.filter((one) => this.isIncluded(one)), watched };
  }

  async compare({ files, others, watched }: Stretch): Promise<void> {
    for (const { path, type, linkTarget } of others) {
      const entry = this.take(path);
      if (entry && (entry.type !== type || !this.sides.copy.isTargetOf(entry, linkTarget)))
        this.found.changed.push(path);
    }
    const matches: Matches = new Map();
    for (const file of files) {
      this.pair(file, matches);
      await this.job.advance();
    }
    await this.dropMismatches([...matches.keys()], matches, true);
    const recent = [...matches.keys()].filter((file) => file.mayChangeUnseen());
    await this.dropMismatches(recent, matches, false);
    this.lastLook.keep({
      files: Array.from(matches, ([file, { tally }]) => [
        file.attributes.path,
        file.handle(),
        tally,
      ]),
      others: watched,
    });
  }

  /** Counts the files that are still as they were once all have been read, and looks for new names. */
  async lookAgain(ownPaths: string[]): Promise<void> {
    const { found, job } = this;
    const isForeign = otherThan(ownPaths);
    for (const { files, others } of this.lastLook) {
      for (const [path, handle, tally] of files) {
        const changed = orUnreadable(() => fileOfHandle(handle).changed());
        if (changed) this.noteFault(path, changed === true ? new ChangedInput() : changed);
        else found[tally]++;
        await job.advance();
      }
      for (const one of others) {
        const root = this.sides.roots[one.root] as ScanRoot;
        for (const late of changesAt({ ...one, root }, isForeign)) {
          if (!this.isIncluded(late)) continue;
          if (late.reason === APPEARED) found.added.push(late.path);
          else if (late.reason === CHANGED_LATE) found.changed.push(late.path);
          else found.unreadable.push({ ...late, reason: 'it can no longer be read' });
        }
        await job.advance();
      }
    }
  }

  async conclude(): Promise<Findings> {
    const { found, unexamined } = this;
    const skipped = new Set(unexamined.map(({ path }) => path));
    for (const entries of this.seen.others()) {
      for (const entry of entries) {
        if (this.isExpected(entry) && !isWithinAny(entry.path, skipped))
          found.missing.push(entry.path);
        else if (isFile(entry)) found.filesOutside++;
      }
      await this.job.advance();
    }
    for (const list of [found.changed, found.missing, found.added, found.linksAsFiles])
      list.sort(comparePaths);
    const unread = unexamined.filter(({ missing }) => missing);
    return {
      ...found,
      unreadable: [...found.unreadable, ...unread].sort(byPath),
      renamed: this.sides.copy.renamed().filter(({ path }) => this.expectedAt(path)),
      excluded: unexamined.filter(({ reason }) => reason === EXCLUDED).map(({ path }) => path),
    };
  }

  private isIncluded(one: Candidate): boolean {
    const { inclusion, sides } = this;
    return inclusion.has(one) || inclusion.has(keptByContent(sides.archive, one.path) ?? one);
  }

  private isExpected(entry: Entry): boolean {
    return isWithinAny(entry.path, this.covered) && this.inclusion.has(entry);
  }

  private expectedAt(path: PathText): Entry | undefined {
    const entry = findIfListed(this.sides.archive, path);
    return entry && this.isExpected(entry) ? entry : undefined;
  }

  private take(path: PathText, entry = this.expectedAt(path)): Entry | undefined {
    if (entry) this.seen.add(entry.path);
    else this.found.added.push(path);
    return entry;
  }

  /** Notes what a file's hash must be, unless it differs by its size already. */
  private pair(file: DiskInput, matches: Matches): void {
    const { archive, copy } = this.sides;
    const { path } = file.attributes;
    const byContent = keptByContent(archive, path);
    const entry = this.take(path, byContent);
    // Where the archive holds a wrapped file in both forms, the one on disk stands for both.
    const contentName = contentNameOf(path);
    if (contentName !== path && isContentOnly(this.expectedAt(contentName)?.content))
      this.seen.add(contentName);
    const linked = entry?.type === 'link' ? copy.fileFor(entry) : undefined;
    // Of a file outside the selection, nothing has shown that it can be restored.
    const isVerified = linked && this.inclusion.has({ ...linked, path: linked.hardLink ?? '' });
    const forLink = isVerified ? linked : undefined;
    if (forLink) this.found.linksAsFiles.push(path);
    const { content } = forLink ?? entry ?? {};
    const form = content && (byContent ? sourceForm(content) : content);
    if (form?.size === file.size) {
      const tally = isContentOnly(content) ? 'contentMatched' : 'identical';
      matches.set(file, { sha256: form.sha256, tally });
    } else if (entry) this.found.changed.push(path);
  }

  /** Hashes files, and takes those that differ out of `matches`. */
  private async dropMismatches(
    files: DiskInput[],
    matches: Matches,
    countsAsProgress: boolean,
  ): Promise<void> {
    for await (const [file, outcome] of hashInputs(files, this.job, countsAsProgress)) {
      if (outcome === matches.get(file)?.sha256) continue;
      matches.delete(file);
      const fault = outcome instanceof UnreadableInput ? outcome : new ChangedInput();
      this.noteFault(file.attributes.path, fault);
    }
  }

  /** Lists a file under the reason why it could not be compared. */
  private noteFault(path: PathText, fault: UnreadableInput): void {
    const { found } = this;
    if (fault instanceof ChangedInput) found.changed.push(path);
    else if (fault.code === 'ENOENT') found.missing.push(path);
    else found.unreadable.push({ path, reason: fault.message, missing: true });
  }
}
