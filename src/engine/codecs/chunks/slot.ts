import { copyBox, gridOf, paired, placeOf, product, type Axes } from '../../layout/box.js';

export const STALE_KINDS = [0, 1, 2, 4, 8];

/**
 * Where a chunk's padding comes from: zeros for 0, or else what the chunk before left in the writer's
 * buffer, with each `stale` bytes reversed. libtiff changes a tile's byte order in that buffer.
 */
export function stalePadding(stale: number, before?: Uint8Array): Uint8Array | undefined {
  if (stale < 2 || !before) return stale === 0 ? undefined : before;
  const copy = Buffer.from(before);
  return stale === 2 ? copy.swap16() : stale === 4 ? copy.swap32() : copy.swap64();
}

/** The place of one chunk in a box. All sizes count bytes along the last axis. */
export class Slot {
  private readonly corner: number[];
  /** The part of the chunk that lies inside the box. The rest of it is padding. */
  private readonly inside: number[];

  constructor(
    private readonly box: Uint8Array,
    private readonly extent: Axes,
    private readonly chunk: Axes,
    index: number,
  ) {
    this.corner = paired(placeOf(index, gridOf(extent, chunk)), chunk, (at, size) => at * size);
    const left = paired(extent, this.corner, (size, at) => size - at);
    this.inside = paired(chunk, left, Math.min);
  }

  /** `content` is a whole chunk. */
  put(content: Uint8Array): void {
    const { box: bytes, extent: sizes, corner } = this;
    copyBox({ bytes: content, sizes: this.chunk }, { bytes, sizes, corner }, this.inside);
  }

  /** The padding is taken from the same places in another chunk, or else is zeros. */
  get(padding?: Uint8Array): Uint8Array {
    const { box: bytes, extent: sizes, corner, chunk, inside } = this;
    const length = product(chunk);
    if (length === bytes.length && product(inside) === length) return bytes;
    const content = Buffer.allocUnsafeSlow(length);
    if (product(inside) < length) content.fill(padding ?? 0);
    copyBox({ bytes, sizes, corner }, { bytes: content, sizes: chunk }, inside);
    return content;
  }
}
