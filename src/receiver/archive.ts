import { createHash } from 'node:crypto';
import { checkRecord, findLastCommit, readCommit, type Commit } from './commits.js';
import { lengthOf, readPage, type Entry, type Extent, type StoredFile } from './entries.js';
import { DataFrames, FrameFile } from './frames.js';
import { MAX_RECIPE_BYTES, rebuildGzip } from './gzip/recipe.js';
import { asCount, messageOf, must } from './refusal.js';

/** An archive at one commit. It goes on past damage where it can, and tells `onDamage`. */
export class Archive {
  private readonly file: FrameFile;
  private readonly commit: Commit;
  private readonly frames: DataFrames;

  constructor(
    descriptor: number,
    private readonly onDamage: (what: string) => void,
    commitNumber?: number,
  ) {
    const file = (this.file = new FrameFile(descriptor));
    const last = findLastCommit(file, onDamage);
    const catalogs = [...last.earlier, last];
    const chosen = catalogs[(commitNumber ?? last.number) - 1];
    must(chosen, `there is no commit ${commitNumber}: the last is ${last.number}`);
    this.commit = readCommit(file, chosen.copies);
    this.tolerate(() => checkRecord(file, this.commit));

    const offsets: number[] = [];
    for (const { copies } of catalogs.slice(0, this.commit.number)) {
      const commit = this.tolerate(() => readCommit(file, copies));
      commit?.dataOffsets.forEach((offset, index) => (offsets[commit.firstFrame + index] = offset));
    }
    this.frames = new DataFrames(file, offsets);
  }

  *entries(): Generator<Entry> {
    for (const index of this.commit.pages.keys()) {
      yield* this.tolerate(() => readPage(this.file, this.commit, index)) ?? [];
    }
  }

  /** A file's bytes, a part at a time. It throws at the end unless they match its SHA-256. */
  *restore(file: StoredFile): Generator<Buffer> {
    const hash = createHash('sha256');
    let size = 0;
    for (const part of file.recipe.length > 0 ? this.gzipParts(file) : this.parts(file.extents)) {
      must((size += part.length) <= file.size, 'it is longer than its stated size');
      hash.update(part);
      yield part;
    }
    must(size === file.size && hash.digest().equals(file.sha256), 'its SHA-256 does not match');
  }

  private gzipParts({ extents, recipe }: StoredFile): Iterable<Buffer> {
    asCount(lengthOf(recipe), MAX_RECIPE_BYTES);
    return rebuildGzip(Buffer.concat([...this.parts(recipe)]), {
      size: lengthOf(extents),
      read: (offset, length) => Buffer.concat([...this.parts(extents, offset, offset + length)]),
    });
  }

  /** The bytes of some extents, from `from` up to `to`. */
  private *parts(extents: Extent[], from = 0, to = Infinity): Generator<Buffer> {
    let start = 0;
    for (const { frame, offset, length } of extents) {
      if (start < to && from < start + length) {
        const bytes = this.frames.decoded(frame).subarray(offset, offset + length);
        must(bytes.length === length, 'an extent lies outside its frame');
        yield bytes.subarray(Math.max(0, from - start), to - start);
      }
      start += length;
    }
  }

  private tolerate<T>(read: () => T): T | undefined {
    try {
      return read();
    } catch (error) {
      this.onDamage(messageOf(error));
      return undefined;
    }
  }
}
