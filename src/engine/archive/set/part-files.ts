import { existsSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { deserialize, serialize } from 'node:v8';
import { LRUCache } from 'lru-cache';
import { asBuffer } from '../../base/bytes.js';
import { ColdframeError, causeOf, damage, isDamage } from '../../base/errors.js';
import { onDisk } from '../../base/path-text.js';
import { DIGEST_BYTES, PREFIX_BYTES, readPrefix } from '../../frames/frame.js';
import { openStore } from '../../store/store.js';
import { ArchiveFile } from '../archive-file.js';
import { recordedDigest, type Commit } from '../commit.js';
import { FileFrames, type FrameSource } from '../frame-source.js';
import { HEADER_BYTES } from '../header.js';
import type { Encryption } from '../keys/encryption.js';
import { findLastCommit, type LastCommit } from '../last-commit.js';
import { SalvagedCommit } from '../salvage/salvaged-commit.js';
import { firstFrameOf, partOfFrame, type PartRow } from './records.js';

const OPEN_PARTS = 16;

type PartIdentity = Pick<PartRow, 'number' | 'name' | 'digest' | 'start'>;

export interface PartFilesHandle {
  folder: string;
  /** Serialised, in shared memory, as there may be thousands and every task takes them along. */
  parts: Uint8Array;
  encryption?: Encryption;
}

interface OpenPart {
  file: ArchiveFile;
  last: LastCommit;
  frames: FileFrames;
  /** It was known by the digest of its commit, and not only by what damage has left. */
  hasDigest: boolean;
  stamp: string;
}

/** Changes whenever the file is written to or replaced. */
export function stampOf(path: string): string {
  const stats = statSync(onDisk(path), { bigint: true, throwIfNoEntry: false });
  return String([stats?.ino, stats?.size, stats?.mtimeNs]);
}

/** The digest that ends a file's first frame, as it is stored. */
export function firstFrameDigest(file: ArchiveFile): Uint8Array {
  const length = readPrefix(file.read(HEADER_BYTES, PREFIX_BYTES))?.length ?? 0;
  return file.read(HEADER_BYTES + length - DIGEST_BYTES, DIGEST_BYTES);
}

/** Anyone can write a digest, and all parts have one key, so what is encrypted must say whose it is. */
function claimsToBe(commit: Commit, { name, start }: PartIdentity): boolean {
  return commit instanceof SalvagedCommit
    ? commit.firstDigests.every((first) => asBuffer(first).equals(start))
    : commit.root.part?.name === name;
}

/** Whether a file is the part that an index lists, however damaged. */
export function isListedPart(
  file: ArchiveFile,
  { commit }: LastCommit,
  row: PartIdentity,
): boolean {
  if (file.key && !claimsToBe(commit, row)) return false;
  const name = commit.root.part?.name;
  if (name !== undefined && name !== row.name) return false;
  const digest = recordedDigest(file, commit);
  if (digest) return asBuffer(digest).equals(row.digest);
  return name !== undefined || asBuffer(firstFrameDigest(file)).equals(row.start);
}

export const absentSentence = (name: string): string => `its part ${name} is not here`;

/** The data frames of a set. A part is opened when it is first read, so it may arrive late. */
export class PartFiles implements FrameSource<PartFilesHandle> {
  private readonly byNumber: Map<number, PartIdentity>;
  private readonly opened = new LRUCache<number, OpenPart>({
    max: OPEN_PARTS,
    dispose: ({ file }) => file.store.close(),
  });
  private shared?: Uint8Array;

  constructor(
    readonly folder: string,
    rows: PartIdentity[],
    private readonly encryption?: Encryption,
  ) {
    this.byNumber = new Map(
      rows.map(({ number, name, digest, start }) => [number, { number, name, digest, start }]),
    );
  }

  static ofHandle({ folder, parts, encryption }: PartFilesHandle): PartFiles {
    return new PartFiles(folder, deserialize(Buffer.from(parts)) as PartIdentity[], encryption);
  }

  pathOf(name: string): string {
    return join(this.folder, name);
  }

  isHere(name: string): boolean {
    return existsSync(onDisk(this.pathOf(name)));
  }

  bytes(number: number, buffer?: Buffer, mayRetry = true): Uint8Array {
    const row = this.rowOf(number);
    const { file, last, frames, hasDigest, stamp } = this.open(row);
    try {
      const bytes = frames.bytes(number - firstFrameOf(row.number), buffer);
      // Another archive, copied over this one, may have whole frames in the same places.
      if (hasDigest && !asBuffer(row.digest).equals(recordedDigest(file, last.commit) ?? bytes))
        throw damage('it has been overwritten since it was opened');
      return bytes;
    } catch (error) {
      // A whole copy may have taken its place.
      if (stampOf(this.pathOf(row.name)) !== stamp) {
        this.opened.delete(row.number);
        if (mayRetry) return this.bytes(number, buffer, false);
      }
      throw isDamage(error) ? damage(`in its part ${row.name}, ${error.message}`, error) : error;
    }
  }

  offsetOf(number: number): number {
    const row = this.rowOf(number);
    return this.open(row).frames.offsetOf(number - firstFrameOf(row.number));
  }

  forWorker(): PartFilesHandle {
    if (!this.shared) {
      const bytes = serialize([...this.byNumber.values()]);
      (this.shared = new Uint8Array(new SharedArrayBuffer(bytes.length))).set(bytes);
    }
    return { folder: this.folder, parts: this.shared, encryption: this.encryption };
  }

  close(): void {
    this.opened.clear();
  }

  private rowOf(frame: number): PartIdentity {
    const row = this.byNumber.get(partOfFrame(frame));
    if (!row) throw damage(`frame ${frame} is in no part of the set`);
    return row;
  }

  /** Whatever keeps a part from being read costs only the files that lie in it. */
  private open(row: PartIdentity): OpenPart {
    const known = this.opened.get(row.number);
    if (known) return known;
    const { name } = row;
    if (!this.isHere(name)) throw damage(absentSentence(name));
    let file: ArchiveFile | undefined;
    try {
      const stamp = stampOf(this.pathOf(name));
      file = new ArchiveFile(openStore(this.pathOf(name)), false, this.encryption);
      const last = findLastCommit(file, name);
      if (!isListedPart(file, last, row)) throw damage('it is not the one that the index lists');
      const frames = FileFrames.ofCommits(file, [last.commit]);
      const part = { file, last, frames, stamp, hasDigest: !!recordedDigest(file, last.commit) };
      this.opened.set(row.number, part);
      return part;
    } catch (error) {
      file?.store.close();
      const cause = error instanceof ColdframeError ? error.message : causeOf(error);
      throw damage(`its part ${name} cannot be used: ${cause.replace(/\.$/, '')}`, error);
    }
  }
}
