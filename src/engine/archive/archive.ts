import { closeSync, fstatSync } from 'node:fs';
import { withoutGzipSuffix } from '../codecs/gzip/inflated.js';
import { ColdframeError, attempt, damage } from '../errors.js';
import type { ByteSource, Probe } from '../layout/byte-source.js';
import { openForReading } from '../layout/disk-probe.js';
import type { OpenOptions } from '../options.js';
import { nameOf, parentOf, pathText } from '../path-text.js';
import type { ArchiveInfo, Damage, PathText } from '../reports.js';
import { Catalog } from './catalog.js';
import { digestInRecord, readCommit, type Commit } from './commit.js';
import { isFile, type Extent, type FileEntry } from './entry.js';
import { extentBytes } from './extent.js';
import { FrameKind, asBuffer } from './frame.js';
import { orDamage, readFrame } from './frame-reader.js';
import { FrameStore, extentOf } from './frame-store.js';
import { FORMAT_VERSION, type Slot } from './header.js';
import { findLastCommit, type LastCommit } from './last-commit.js';

/** An open archive, seen at one commit. All reads are synchronous and checked by digest. */
export class Archive {
  readonly catalog: Catalog;
  private readonly namesByFolder = new Map<PathText, string[]>();

  constructor(
    readonly path: string,
    readonly descriptor: number,
    readonly last: LastCommit,
    commit = last.commit.number,
    private frameStore?: FrameStore,
  ) {
    this.catalog = new Catalog(descriptor, this.commit(commit));
  }

  close(): void {
    closeSync(this.descriptor);
  }

  /** Another commit of the same open file. Closing either closes both. */
  at(commit: number): Archive {
    return new Archive(this.path, this.descriptor, this.last, commit, this.frames);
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
    const found = readCommit(this.descriptor, [earlier[1], earlier[2]]);
    if (found.number !== number) throw damage(`commit ${number} is not where the catalog says`);
    return found;
  }

  /** Every commit, oldest first, or the damage that hides it. */
  *commits(): Generator<Commit | ColdframeError> {
    for (let number = 1; number <= this.last.commit.number; number++) {
      yield orDamage(() => this.commit(number));
    }
  }

  get frames(): FrameStore {
    if (this.frameStore) return this.frameStore;
    const offsets = new Float64Array(new SharedArrayBuffer(8 * this.last.commit.frameCount));
    for (const commit of this.commits()) {
      if (commit instanceof ColdframeError) continue;
      const places = commit.places().filter(({ kind }) => kind === FrameKind.data);
      places.forEach(({ offset }, index) => (offsets[commit.root.firstFrame + index] = offset));
    }
    return (this.frameStore = new FrameStore(this.descriptor, offsets));
  }

  /** The damage met so far. Only `verify` looks for all of it. */
  get damage(): Damage[] {
    const { commit, lostPages } = this.catalog;
    const pages = commit.root.pages.flatMap((row, index) => {
      if (!lostPages.has(index)) return [];
      const what = `the catalog has lost ${row[1]} entries, from ${pathText(row[0])} on`;
      return [{ offset: commit.pageOffsets(row)[0] ?? 0, length: row[4], what }];
    });
    return [...this.last.damage, ...pages];
  }

  /** Identifies the commit's every byte. Empty if its record is damaged. */
  get digest(): string {
    const { recordOffset } = this.catalog.commit;
    const record = orDamage(() => readFrame(this.descriptor, recordOffset, FrameKind.commit));
    return record instanceof ColdframeError ? '' : asBuffer(digestInRecord(record)).toString('hex');
  }

  info(): ArchiveInfo {
    const { commit, totals, omitted } = this.catalog;
    const { earlier, time, parity } = this.last.commit.root;
    return {
      archive: this.path,
      formatVersion: FORMAT_VERSION,
      archiveBytes: this.last.length,
      commit: commit.number,
      digest: this.digest,
      commits: [...earlier.map(([seconds]) => seconds), time].map((seconds, index) => ({
        number: index + 1,
        time: new Date(seconds * 1000).toISOString(),
      })),
      frames: commit.frameCount,
      parityPercent: parity,
      ...totals,
      omitted,
      damage: this.damage,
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

  /** Random access to the bytes of some extents. Only the frames that a read touches are decoded. */
  source(
    extents: Extent[],
    decode = (frame: number): Uint8Array => this.frames.decode(frame),
  ): ByteSource {
    const size = extentBytes(extents);
    const read = (offset: number, length: number): Uint8Array => {
      const bytes = Buffer.allocUnsafeSlow(Math.max(0, Math.min(length, size - offset)));
      let start = 0;
      for (const [frame, frameOffset, extentLength] of extents) {
        const from = Math.max(start, offset);
        const to = Math.min(start + extentLength, offset + bytes.length);
        if (from < to) {
          const part = extentOf(decode(frame), frameOffset + from - start, to - from);
          bytes.set(part, from - offset);
        }
        start += extentLength;
      }
      return bytes;
    };
    return { size, read };
  }

  /** A file's bytes or, of a gzip file that is kept by its content, that content. */
  probe(path: PathText): Probe {
    const { extents, gzip } = this.file(path).content;
    const folder = parentOf(path);
    return {
      ...this.source(extents),
      name: nameOf(gzip?.kept === 'exact' ? withoutGzipSuffix(path) : path),
      folder,
      siblings: () => this.namesIn(folder),
      sibling: (name) => {
        const sibling = folder ? `${folder}/${name}` : name;
        return this.catalog.find(sibling)?.content && this.probe(sibling);
      },
    };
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

function open(path: string, make: (descriptor: number) => Archive): Archive {
  const descriptor = attempt(`open ${path}`, () => openForReading(path));
  try {
    if (!fstatSync(descriptor).isFile())
      throw new ColdframeError('failed', `${path} is not a Coldframe archive.`);
    return make(descriptor);
  } catch (error) {
    closeSync(descriptor);
    throw error;
  }
}

export function openArchive(path: string, { commit }: OpenOptions = {}): Archive {
  return open(
    path,
    (descriptor) => new Archive(path, descriptor, findLastCommit(descriptor, path), commit),
  );
}

/** Opens a commit that no slot names yet, so that it can be checked before it counts. */
export function openPending(path: string, { copies, length }: Slot): Archive {
  return open(path, (descriptor) => {
    const last = { commit: readCommit(descriptor, copies), length, damage: [] };
    return new Archive(path, descriptor, last);
  });
}

export async function withArchive<T>(
  path: string,
  options: OpenOptions,
  use: (archive: Archive) => T | Promise<T>,
): Promise<T> {
  const archive = openArchive(path, options);
  try {
    return await use(archive);
  } finally {
    archive.close();
  }
}
