import { LRUCache } from 'lru-cache';
import type { Archive } from '../../archive/archive.js';
import { isFile, type FileEntry } from '../../archive/catalog/entry.js';
import { extentBytes } from '../../archive/catalog/extent.js';
import { rebuildsOf } from '../../archive/catalog/wrapping.js';
import { sha256 } from '../../base/bytes.js';
import { sum } from '../../base/collections.js';
import { damage, isDamage, type ColdframeError } from '../../base/errors.js';
import { MAX_RECIPE_BYTES } from '../../wrappers/recipe.js';
import { absenceBehind } from '../needed-parts.js';
import type { Decoder } from './decoder.js';
import type { Nodes } from './nodes.js';
import { readerOf, type Need, type RangeReader } from './range-reader.js';
import { ReadAhead, type Place } from './read-ahead.js';

const OPEN_FILES = 4096;
const BYTES_PER_EXTENT = 80;

export interface FileNode {
  id: number;
  entry: FileEntry;
}

/** Reads ranges of files' exact bytes. */
export class Contents {
  private readonly readAhead: ReadAhead;
  private readonly readers = new LRUCache<number, RangeReader>({
    max: OPEN_FILES,
    maxSize: MAX_RECIPE_BYTES,
  });

  constructor(
    private readonly archive: Archive,
    private readonly nodes: Nodes,
    private readonly decoder: Decoder,
  ) {
    this.readAhead = new ReadAhead(decoder, (place) => this.stepsFrom(place));
  }

  /** The range must lie within the file. One that is all of it is matched with its SHA-256. */
  async readInto(file: FileNode, target: Uint8Array, offset: number): Promise<void> {
    if (target.length === 0) return;
    const { size } = file.entry.content;
    try {
      const isStreaming = this.readAhead.note({ id: file.id, offset }, target.length, size);
      await this.readerFor(file).readInto(target, offset, isStreaming);
    } catch (error) {
      if (!isDamage(error)) throw error;
      throw (
        absenceBehind(error, this.archive, file.entry) ?? this.damageIn(file, error.message, error)
      );
    }
    if (target.length === size) this.requireHash(file, sha256(target));
  }

  requireHash(file: FileNode, hash: Buffer): void {
    if (hash.toString('hex') !== file.entry.content.sha256)
      throw this.damageIn(file, 'its SHA-256 does not match');
  }

  private damageIn({ entry }: FileNode, what: string, cause?: unknown): ColdframeError {
    return damage(`${entry.path} is damaged in ${this.archive.path}: ${what}.`, cause);
  }

  private readerFor({ id, entry }: FileNode): RangeReader {
    let reader = this.readers.get(id);
    if (!reader) {
      const { content } = entry;
      const recipeBytes = sum(rebuildsOf(content), ({ recipe }) => extentBytes(recipe));
      const bytes = recipeBytes + BYTES_PER_EXTENT * (1 + content.extents.length);
      reader = readerOf(this.decoder, entry);
      // Two of the very largest still fit.
      this.readers.set(id, reader, { size: Math.min(bytes, MAX_RECIPE_BYTES / 2) });
    }
    return reader;
  }

  private async *stepsFrom(place: Place): AsyncGenerator<{ id: number; need?: Need }, void> {
    for (let { id, offset } = place; id < this.nodes.count; id++, offset = 0) {
      this.decoder.requireOpen();
      const { entry } = this.nodes.at(id);
      if (!isFile(entry) || entry.content.size === 0) yield { id };
      else {
        const reader = this.readerFor({ id, entry });
        for await (const need of reader.needs(offset, reader.size)) yield { id, need };
      }
    }
  }
}
