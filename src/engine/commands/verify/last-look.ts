// What a comparison looks at again when it ends. It is kept compressed, as there may be millions of files.
import { deserialize, serialize } from 'node:v8';
import type { PathText } from '../../base/path-text.js';
import { zstdCompress, zstdExpand } from '../../codecs/zstd/encoder.js';
import type { InputHandle } from '../../pipeline/scan/input.js';
import type { Sighting } from '../../pipeline/scan/walk.js';

const FAST_LEVEL = 1;

export type Tally = 'identical' | 'contentMatched';

export interface Looked {
  /** The files that matched. */
  files: [path: PathText, handle: InputHandle, tally: Tally][];
  /** Folders and links, each with the number of its root. */
  others: (Pick<Sighting, 'path' | 'location' | 'names' | 'linkTarget'> & { root: number })[];
}

export class LastLook {
  private readonly stretches: { packed: Uint8Array; length: number }[] = [];

  keep(looked: Looked): void {
    const bytes = serialize(looked);
    // A copy, so that it holds no more memory than it needs.
    const packed = Uint8Array.from(zstdCompress(bytes, FAST_LEVEL));
    this.stretches.push({ packed, length: bytes.length });
  }

  *[Symbol.iterator](): Generator<Looked> {
    for (const { packed, length } of this.stretches)
      yield deserialize(zstdExpand(packed, length)) as Looked;
  }
}
