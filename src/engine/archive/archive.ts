import { dirname, posix } from 'node:path';
import { LRUCache } from 'lru-cache';
import { sum } from '../base/collections.js';
import { ColdframeError, damage, orDamage } from '../base/errors.js';
import { nameOf, parentOf, type PathText } from '../base/path-text.js';
import { FrameKind } from '../frames/frame.js';
import type { ByteSource, Probe } from '../layout/byte-source.js';
import type { ArchiveInfo, CommitInfo, Damage } from '../reports.js';
import type { Store } from '../store/store.js';
import { rebuiltSource } from '../wrappers/rebuilt-source.js';
import { wrapperNamed } from '../wrappers/registry.js';
import { ArchiveFile } from './archive-file.js';
import { Catalog, pageCache } from './catalog/catalog.js';
import { fromRow } from './catalog/entry-row.js';
import { isFile, type Content, type Entry, type FileEntry } from './catalog/entry.js';
import type { Extent } from './catalog/extent.js';
import { parseJournal } from './catalog/journal.js';
import { innerContent, rebuildsOf } from './catalog/wrapping.js';
import { readCommit, recordedDigest, type Commit } from './commit.js';
import { FileFrames } from './frame-source.js';
import { FrameStore, sourceOfExtents } from './frame-store.js';
import type { Encryption } from './keys/encryption.js';
import type { LastCommit } from './last-commit.js';
import { endOf } from './parity/cover.js';
import { SalvagedCommit } from './salvage/salvaged-commit.js';
import { PartFiles } from './set/part-files.js';
import type { SetRecord } from './set/records.js';
import { setInfoOf } from './set/set-info.js';

const CACHED_COMMITS = 512;

/** What all the views of one open file share. */
class Shared {
  readonly commits = new LRUCache<number, Commit>({ max: CACHED_COMMITS });
  readonly pages = pageCache();
  readonly journalled = new Map<number, Entry[]>();
  frames?: FrameStore;
  partFiles?: PartFiles;
}

/** An open archive, seen at one commit. All reads are synchronous and checked by digest. */
export class Archive {
  readonly catalog: Catalog;
  private readonly namesByFolder = new Map<PathText, string[]>();

  constructor(
    readonly path: string,
    readonly stored: ArchiveFile,
    readonly last: LastCommit,
    commit = last.commit.number,
    private readonly shared = new Shared(),
  ) {
    this.catalog = new Catalog(stored, this.commit(commit), shared.pages, {
      catalogBefore: (number) => this.catalogBefore(number),
      journalled: (number) => this.journalled(number),
    });
  }

  get store(): Store {
    return this.stored.store;
  }

  /** Its keys, if it is encrypted and has been unlocked. */
  get encryption(): Encryption | undefined {
    return this.stored.encryption;
  }

  close(): void {
    this.closeParts();
    this.store.close();
  }

  closeParts(): void {
    this.shared.frames?.close();
  }

  /** Another commit of the same open file. Closing either closes both. */
  at(commit: number): Archive {
    return new Archive(this.path, this.stored, this.last, commit, this.shared);
  }

  /** Refuses to build on an archive that is known to be damaged. */
  requireSound(): void {
    const [fault] = this.damage;
    if (fault) throw damage(`${this.path} is damaged: ${fault.what}. Repair it first.`);
  }

  commit(number: number): Commit {
    const { commit } = this.last;
    if (number === commit.number) return commit;
    const earlier = commit.root.earlier[number - 1];
    if (!earlier) {
      const message = `${this.path} has no commit ${number}: the last is ${commit.number}.`;
      throw new ColdframeError('usage', message);
    }
    const found =
      this.shared.commits.get(number) ??
      readCommit(this.stored, [earlier[1], earlier[2]], earlier[4]);
    if (found.number !== number) throw damage(`commit ${number} is not where the catalog says`);
    this.shared.commits.set(number, found);
    return found;
  }

  /** Every commit that was written whole, oldest first, or the damage that hides it. */
  *commits(): Generator<Commit | ColdframeError> {
    const { commit } = this.last;
    for (let number = 1; number < commit.number; number++)
      yield orDamage(() => this.commit(number));
    if (!(commit instanceof SalvagedCommit)) yield commit;
  }

  /** The same, without those that damage hides. */
  readableCommits(): Commit[] {
    return [...this.commits()].filter(
      (commit): commit is Commit => !(commit instanceof ColdframeError),
    );
  }

  get frames(): FrameStore {
    const inFile = (): FileFrames =>
      FileFrames.ofCommits(this.stored, [...this.readableCommits(), this.last.commit]);
    return (this.shared.frames ??= new FrameStore(this.partFiles ?? inFile()));
  }

  /** Of a set: its parts, as far as this commit. The open file is then its index. */
  get set(): SetRecord | undefined {
    return this.catalog.commit.root.set;
  }

  get partFiles(): PartFiles | undefined {
    const { set } = this.last.commit.root;
    if (!set) return undefined;
    const folder = dirname(this.store.forWorker().path);
    return (this.shared.partFiles ??= new PartFiles(folder, set.parts, this.encryption));
  }

  /** The damage met so far. Only `verify` looks for all of it. */
  get damage(): Damage[] {
    return [
      ...this.stored.damageBefore(this.last.length),
      ...this.last.damage,
      ...this.catalog.damage,
    ];
  }

  /** Identifies the commit's every byte. Empty if its record is damaged. */
  get digest(): string {
    return Buffer.from(recordedDigest(this.stored, this.catalog.commit) ?? []).toString('hex');
  }

  history(): CommitInfo[] {
    const { earlier, time, set } = this.last.commit.root;
    return this.commitSizes().map(({ archiveBytes, changes }, index) => ({
      number: index + 1,
      time: new Date((earlier[index]?.[0] ?? time) * 1000).toISOString(),
      archiveBytes:
        archiveBytes +
        sum(set?.parts ?? [], ({ commit, bytes }) => (commit > index + 1 ? 0 : bytes)),
      changes,
    }));
  }

  commitSizes(): Pick<CommitInfo, 'archiveBytes' | 'changes'>[] {
    const { earlier, ends, changes } = this.last.commit.root;
    return Array.from({ length: earlier.length + 1 }, (_, index) => {
      const number = index + 1;
      const end = number > earlier.length ? this.last.length : ends?.[index];
      if (changes) return { archiveBytes: end ?? 0, changes: changes[index] ?? null };
      // Format 1 lists neither, so each commit's own root must tell.
      const commit = orDamage(() => this.commit(number));
      if (commit instanceof ColdframeError) return { archiveBytes: 0, changes: null };
      const wrotePages = commit.root.pages.some(([, , writer]) => writer === number);
      return { archiveBytes: end ?? endOf(commit), changes: wrotePages ? null : 0 };
    });
  }

  info(): ArchiveInfo {
    const { commit, totals, omitted } = this.catalog;
    return {
      archive: this.path,
      formatVersion: this.last.commit.formatVersion,
      encrypted: this.last.commit.isEncrypted,
      archiveBytes:
        this.last.length + sum(this.last.commit.root.set?.parts ?? [], ({ bytes }) => bytes),
      commit: commit.number,
      digest: this.digest,
      commits: this.history(),
      frames: commit.frameCount + sum(this.set?.parts ?? [], ({ frames }) => frames),
      parityPercent: this.last.commit.root.parity,
      ...totals,
      omitted,
      damage: this.damage,
      ...setInfoOf(commit.root, this.partFiles),
    };
  }

  file(path: PathText): FileEntry {
    const entry = this.catalog.find(path);
    if (entry && isFile(entry)) return entry;
    if (!entry) throw this.notFound(path);
    throw new ColdframeError('failed', `${path} is a ${entry.type}, not a file.`);
  }

  /** Only an archive with no damage can say that it never held a path. */
  notFound(path: PathText): ColdframeError {
    const [fault] = this.damage;
    return fault
      ? damage(`${path} cannot be found in ${this.path}: ${fault.what}.`)
      : new ColdframeError('failed', `${path} is not in ${this.path}.`);
  }

  source(extents: Extent[]): ByteSource {
    return sourceOfExtents(extents, (frame) => this.frames.source(frame));
  }

  /** A file as it is restored. Only what a read touches is decoded and rebuilt, and no hash is checked. */
  restored(content: Content): ByteSource {
    return rebuildsOf(content).reduce(
      (inner, { wrapper, recipe, size }) =>
        rebuiltSource(wrapperNamed(wrapper), this.source(recipe), inner, size),
      this.source(content.extents),
    );
  }

  /** A file's bytes or, of a wrapped file that is kept by its content, that content. */
  probe(path: PathText): Probe {
    const { content } = this.file(path);
    const { wrapping } = content;
    const folder = parentOf(path);
    const nearby = (name: string): Probe | undefined => {
      const other = posix.join(folder, name);
      return this.catalog.find(other)?.content && this.probe(other);
    };
    return {
      ...this.restored(innerContent(content)),
      name: nameOf(
        wrapping?.kept === 'exact' ? wrapperNamed(wrapping.wrapper).contentName(path) : path,
      ),
      folder,
      siblings: () => this.namesIn(folder),
      sibling: (name) => (name.includes('/') ? undefined : nearby(name)),
      nearby,
    };
  }

  private catalogBefore(commit: number): Catalog | undefined {
    for (let number = commit - 1; number >= 1; number--) {
      const earlier = orDamage(() => this.at(number));
      if (!(earlier instanceof ColdframeError)) return earlier.catalog;
    }
    return undefined;
  }

  private journalled(number: number): Entry[] {
    const orNone = <T>(read: () => T[]): T[] => {
      const found = orDamage(read);
      return found instanceof ColdframeError ? [] : found;
    };
    const entries =
      this.shared.journalled.get(number) ??
      orNone(() => this.commit(number).places())
        .filter(({ kind }) => kind === FrameKind.journal)
        .flatMap(({ offset, kind, pin }) =>
          orNone(() =>
            parseJournal(this.stored.frame(offset, kind, pin), this.stored.key).entries.map(
              fromRow,
            ),
          ),
        );
    this.shared.journalled.set(number, entries);
    return entries;
  }

  private namesIn(folder: PathText): string[] {
    let names = this.namesByFolder.get(folder);
    if (!names) {
      names = [...this.catalog.entries(folder || undefined)]
        .filter((entry) => isFile(entry) && parentOf(entry.path) === folder)
        .map((entry) => nameOf(entry.path));
      this.namesByFolder.set(folder, names);
    }
    return names;
  }
}
