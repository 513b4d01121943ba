import { closeSync, openSync, rmSync } from 'node:fs';
import { asBuffer } from '../../base/bytes.js';
import { ColdframeError } from '../../base/errors.js';
import { onDisk } from '../../base/path-text.js';
import { unsealed, type UnsealedFrame } from '../../frames/frame.js';
import { readAt, writeAt } from '../../store/disk.js';

/** Keeps a page until the root that goes before it is known. Each call of the result gives a fresh copy. */
export type PageKeeper = (page: UnsealedFrame) => () => UnsealedFrame;

export const inMemory: PageKeeper = (page) => () => ({ ...page, bytes: Buffer.from(page.bytes) });

/** Keeps pages in a file, for a catalog that memory would not hold. */
export class PageSpool {
  private readonly descriptor: number;
  private end = 0;

  constructor(private readonly path: string) {
    this.descriptor = openSync(onDisk(path), 'w+', 0o600);
  }

  readonly keep: PageKeeper = ({ bytes, contentHash, isEncrypted }) => {
    const [offset, { length }] = [this.end, bytes];
    writeAt(this.descriptor, bytes, offset);
    this.end += length;
    return this.readerOf(offset, length, contentHash, isEncrypted);
  };

  close(): void {
    closeSync(this.descriptor);
    rmSync(onDisk(this.path), { force: true });
  }

  private readerOf(
    offset: number,
    length: number,
    contentHash: Uint8Array,
    isEncrypted?: boolean,
  ): () => UnsealedFrame {
    return () => {
      const page = unsealed(readAt(this.descriptor, offset, length));
      if (asBuffer(page.contentHash).equals(contentHash)) return { ...page, isEncrypted };
      throw new ColdframeError('failed', `${this.path} did not read back as it was written.`);
    };
  }
}
