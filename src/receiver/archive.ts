import { createHash } from 'node:crypto';
import { checkRecord, readCommit, type Commit } from './commits.js';
import { DataFrames } from './data-frames.js';
import { lengthOf, pageRows, readEntry, readOmissions, readPage } from './entries.js';
import type { Entry, Extent, Omission, StoredFile } from './entries.js';
import { FrameFile, type Place } from './frames.js';
import { MAX_RECIPE_BYTES, rebuildGzip } from './gzip/recipe.js';
import { readForwards } from './forwards.js';
import { readJournal } from './journals.js';
import { findWrappedKeys } from './keys.js';
import { findLastCommit } from './last-commit.js';
import { asCount, item, must } from './refusal.js';

/** An archive at one commit. It goes on past damage where it can, and tells `onDamage`. */
export class Archive {
  /** Bytes after the last commit that are no part of the archive. */
  readonly strayBytes: number;
  private readonly file: FrameFile;
  /** Absent if journals are all that is left. */
  private readonly commit?: Commit;
  /** The copies of each commit's root, up to that one. */
  private readonly roots: Place[][];
  /** They stand for one more commit, whose root is lost. */
  private readonly journals: Place[];
  private readonly frames: DataFrames;
  private readonly standIns = new Map<number, Entry[]>();

  constructor(
    descriptor: number,
    onDamage: (what: string) => void,
    commitNumber?: number,
    key?: Buffer,
  ) {
    const file = (this.file = new FrameFile(descriptor, onDamage, key));
    must(key ?? !findWrappedKeys(file), 'it is encrypted: give --passphrase-file or --identity');
    const { commit: last, journals = [], strayBytes = 0 } = findLastCommit(file);
    const catalogs = last ? [...last.earlier, last.roots] : [];
    const count = catalogs.length + (journals.length > 0 ? 1 : 0);
    const number = commitNumber ?? count;
    const exists = Number.isInteger(number) && number >= 1 && number <= count;
    must(exists, `there is no commit ${number}: the last is ${count}`);
    this.roots = catalogs.slice(0, number);
    const roots = this.roots.at(-1);
    const commit = (this.commit = roots && readCommit(file, roots));
    this.journals = number > catalogs.length ? journals : [];
    this.strayBytes = strayBytes;
    if (commit) this.file.tolerate(() => checkRecord(file, commit));

    const places: Place[] = [];
    const note = (list?: Pick<Commit, 'firstFrame' | 'dataFrames'>): void =>
      list?.dataFrames.forEach((place, index) => (places[list.firstFrame + index] = place));
    this.roots.forEach((_, index) => note(this.readable(index + 1)));
    for (const place of this.journals) note(this.file.tolerate(() => readJournal(file, place)));
    this.frames = new DataFrames(file, places);
  }

  /** In the order of their paths. */
  entries(): Entry[] {
    const all = [...this.entriesOf(this.commit), ...this.journalled(this.journals)];
    const newest = new Map(all.map((entry) => [entry.path, entry]));
    return [...newest.values()].sort((a, b) => (a.path < b.path ? -1 : 1));
  }

  omissions(): Omission[] {
    const { omitted = [], omittedPages = [] } = this.commit ?? {};
    const paged = omittedPages.flatMap(
      (page) => this.file.tolerate(() => readOmissions(pageRows(this.file, page))) ?? [],
    );
    return [...(this.file.tolerate(() => readOmissions(omitted)) ?? []), ...paged];
  }

  /** Of two entries with one path, the later is newer. */
  private entriesOf(commit?: Commit): Entry[] {
    if (!commit) return [];
    return commit.pages.flatMap(({ firstPath, writer }, index) => {
      const page = this.file.tolerate(() => readPage(this.file, commit, index));
      if (page) return page;
      this.file.onDamage('a page of the catalog is lost, so files may be absent or older versions');
      const next = commit.pages[index + 1]?.firstPath;
      return this.standInsFor(writer).filter(
        ({ path }) => (index === 0 || path >= firstPath) && (next === undefined || path < next),
      );
    });
  }

  /** What is known of a commit without its own pages: "A lost page" of docs/format/damage.md. */
  private standInsFor(number: number): Entry[] {
    const entries = this.standIns.get(number) ?? [
      ...this.entriesOf(this.newestBefore(number)),
      ...this.journalled(this.readable(number)?.journals ?? []),
    ];
    this.standIns.set(number, entries);
    return entries;
  }

  private readable(number: number): Commit | undefined {
    return this.file.tolerate(() => readCommit(this.file, item(this.roots, number - 1)));
  }

  private newestBefore(number: number): Commit | undefined {
    let commit: Commit | undefined;
    while (!commit && --number > 0) commit = this.readable(number);
    return commit;
  }

  private journalled(journals: Place[]): Entry[] {
    return journals.flatMap(
      (place) => this.file.tolerate(() => readJournal(this.file, place).rows.map(readEntry)) ?? [],
    );
  }

  /** A file's bytes, a part at a time. It throws at the end unless they match its SHA-256. */
  *restore(file: StoredFile): Generator<Buffer> {
    const hash = createHash('sha256');
    let size = 0;
    for (const part of this.rebuilt(file)) {
      must((size += part.length) <= file.size, 'it is longer than its stated size');
      hash.update(part);
      yield part;
    }
    must(size === file.size && hash.digest().equals(file.sha256), 'its SHA-256 does not match');
  }

  private rebuilt({ extents, layers }: StoredFile): Iterable<Buffer> {
    return layers.reduceRight((content, { contentBytes, recipe }): Iterable<Buffer> => {
      asCount(lengthOf(recipe), MAX_RECIPE_BYTES);
      return rebuildGzip(
        Buffer.concat([...this.parts(recipe)]),
        readForwards(content, contentBytes),
      );
    }, this.parts(extents));
  }

  private *parts(extents: Extent[]): Iterable<Buffer> {
    for (const { frame, offset, length } of extents) {
      const bytes = this.frames.decoded(frame).subarray(offset, offset + length);
      must(bytes.length === length, 'an extent lies outside its frame');
      yield bytes;
    }
  }
}
