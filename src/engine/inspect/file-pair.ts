import { statSync } from 'node:fs';
import type { Archive } from '../archive/archive.js';
import { contentProbe } from '../codecs/gzip/inflated.js';
import { recogniseForViewing, type ViewedRecognition } from '../formats/recognise.js';
import type { Probe } from '../layout/byte-source.js';
import { diskProbe } from '../layout/disk-probe.js';
import { onDisk } from '../path-text.js';
import type { PathText } from '../reports.js';

/** A file's bytes, and what they are by their own header. */
export interface Side extends ViewedRecognition {
  source: Probe;
}

/** A file in an archive and its original on disk. Neither is ever read in the other's place. */
export class FilePair {
  readonly restored: Side;
  readonly unzipped: boolean;
  readonly #layout: string | undefined;
  #lastOriginal?: { stamp: string; side: Side };

  constructor(
    archive: Archive,
    readonly path: PathText,
    private readonly originalPath: PathText | null,
  ) {
    const { layout, gzip } = archive.file(path).content;
    this.#layout = layout;
    this.unzipped = gzip !== undefined;
    this.restored = this.#recognise(archive.probe(path));
  }

  /** The original as it is now, or null when it is gone or cannot be read. */
  original(): Side | null {
    if (this.originalPath === null) return null;
    try {
      const stats = statSync(onDisk(this.originalPath), { bigint: true });
      if (!stats.isFile()) return null;
      const stamp = [stats.ino, stats.size, stats.mtimeNs, stats.ctimeNs].join();
      if (this.#lastOriginal?.stamp !== stamp) {
        const file = diskProbe(this.originalPath);
        const side = this.#recognise(this.unzipped ? contentProbe(file) : file);
        this.#lastOriginal = { stamp, side };
      }
      return this.#lastOriginal.side;
    } catch (error) {
      if (error instanceof Error && 'syscall' in error) return null;
      throw error;
    }
  }

  #recognise(source: Probe): Side {
    return { ...recogniseForViewing(source, { layout: this.#layout }), source };
  }
}
