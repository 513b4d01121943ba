import { checkRecord, readCommit, recordedDigest, type Commit } from './commits.js';
import { DataFrames } from './data-frames.js';
import {
  byPath,
  pageRows,
  readEntry,
  readOmissions,
  readPage,
  type Entry,
  type Omission,
} from './entries.js';
import { DIGEST_BYTES, FrameFile, openFile, type Place } from './frames.js';
import { HEADER_BYTES } from './header.js';
import { readJournal } from './journals.js';
import { findWrappedKeys } from './keys.js';
import { findLastCommit } from './last-commit.js';
import { item, must } from './refusal.js';
import { readPartRecord, readPartRows, type PartRecord, type PartRow } from './sets/records.js';

export interface Reading {
  onDamage: (what: string) => void;
  /** By default, the last. */
  commit?: number;
  key?: Buffer;
}

/** An archive at one commit. It goes on past damage where it can, and tells `onDamage`. */
export class Archive {
  /** Bytes after the last commit that are no part of the archive. */
  readonly strayBytes: number;
  readonly frames: DataFrames;
  /** Of a set's index, and of a part. */
  readonly rows?: PartRow[];
  readonly record?: PartRecord;
  /** Its last commit is lost, or a page that has been asked for. */
  hasLostEntries: boolean;
  /** Absent if journals are all that is left. */
  private readonly commit?: Commit;
  /** The copies of each commit's root, up to that one. */
  private readonly roots: Place[][];
  /** They stand for one more commit, whose root is lost. */
  private readonly journals: Place[];
  private readonly standIns = new Map<number, Entry[]>();

  private constructor(
    private readonly file: FrameFile,
    commitNumber?: number,
  ) {
    const isOpen = file.key ?? !findWrappedKeys(file);
    must(isOpen, 'it is encrypted: give --passphrase-file or --identity');
    const { commit: last, journals = [], strayBytes = 0, isLost = false } = findLastCommit(file);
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
    this.hasLostEntries = isLost;
    if (commit?.set !== undefined) this.rows = readPartRows(commit.set);
    if (commit?.part !== undefined) this.record = readPartRecord(commit.part);
    if (commit) this.file.tolerate(() => checkRecord(file, commit));

    const places: Place[] = [];
    const note = (list?: Pick<Commit, 'firstFrame' | 'dataFrames'>): void =>
      list?.dataFrames.forEach((place, index) => (places[list.firstFrame + index] = place));
    this.roots.forEach((_, index) => note(this.readable(index + 1)));
    for (const place of this.journals) note(this.file.tolerate(() => readJournal(file, place)));
    this.frames = new DataFrames(file, places);
  }

  static open(path: string, { onDamage, commit, key }: Reading): Archive {
    const file = new FrameFile(openFile(path), onDamage, key);
    try {
      return new Archive(file, commit);
    } catch (error) {
      file.close();
      throw error;
    }
  }

  close(): void {
    this.file.close();
  }

  /** The commit digest, unless the record is lost. */
  digest(): Buffer | undefined {
    const { file, commit } = this;
    return commit && file.tolerate(() => recordedDigest(file, commit));
  }

  /** What is stored as the digest of the first frame. */
  firstDigest(): Buffer {
    const length = this.file.markAt(HEADER_BYTES)?.length ?? 0;
    return this.file.read(HEADER_BYTES + length - DIGEST_BYTES, DIGEST_BYTES);
  }

  /** In the order of their paths. */
  entries(): Entry[] {
    const all = [...this.entriesOf(this.commit), ...this.journalled(this.journals)];
    const newest = new Map(all.map((entry) => [entry.path, entry]));
    return [...newest.values()].sort(byPath);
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
      this.hasLostEntries = true;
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
}
