import type { FileEntry } from '../../archive/catalog/entry.js';
import type { Extent } from '../../archive/catalog/extent.js';
import { rebuildsOf, type Rebuild } from '../../archive/catalog/wrapping.js';
import { countLeading } from '../../base/ranges.js';
import { sourceOf } from '../../layout/byte-source.js';
import { isPlain, placeSegments, type PlacedSegment } from '../../wrappers/rebuilt-source.js';
import { wrapperNamed } from '../../wrappers/registry.js';
import type { Decoder, Segment } from './decoder.js';

/** A frame or a segment, and the offset up to which a reader may need it. */
export type Need = [block: number | Segment, until: number];

/** Random access to a file's exact bytes, or to a layer of its content. */
export interface RangeReader {
  readonly size: number;
  /** Fills all of `target`. `isStreaming` says that the bytes after it will be read too. */
  readInto(target: Uint8Array, offset: number, isStreaming: boolean): Promise<void>;
  /** What reading this range takes, in order. */
  needs(start: number, end: number): Iterable<Need> | AsyncIterable<Need>;
}

/** What one of a row of parts has of a range: from which of its bytes, and at which offsets. */
interface Piece {
  index: number;
  from: number;
  start: number;
  end: number;
}

function* piecesOf(ends: number[], start: number, end: number): Generator<Piece, void> {
  for (let index = countLeading(ends, (one) => one <= start); start < end; index++) {
    const pieceEnd = Math.min(end, ends[index] ?? end);
    if (pieceEnd > start)
      yield { index, from: start - (ends[index - 1] ?? 0), start, end: pieceEnd };
    start = pieceEnd;
  }
}

/** Reads all pieces at once. Even if one fails, it ends only when none still writes to `target`. */
async function readPieces(
  ends: number[],
  target: Uint8Array,
  offset: number,
  read: (piece: Piece, part: Uint8Array) => Promise<void>,
): Promise<void> {
  const reads = Array.from(piecesOf(ends, offset, offset + target.length), (piece) =>
    read(piece, target.subarray(piece.start - offset, piece.end - offset)),
  );
  for (const result of await Promise.allSettled(reads))
    if (result.status === 'rejected') throw result.reason;
}

class ExtentsReader implements RangeReader {
  readonly size: number;
  private readonly ends: number[];

  constructor(
    private readonly decoder: Decoder,
    private readonly extents: Extent[],
  ) {
    let size = 0;
    this.ends = extents.map(([, , length]) => (size += length));
    this.size = size;
  }

  readInto(target: Uint8Array, offset: number, isStreaming: boolean): Promise<void> {
    return readPieces(this.ends, target, offset, ({ index, from }, part) => {
      const [frame, start] = this.extents[index] as Extent;
      return this.decoder.readFrame(frame, start + from, part, isStreaming);
    });
  }

  *needs(start: number, end: number): Generator<Need, void> {
    for (const piece of piecesOf(this.ends, start, end))
      yield [(this.extents[piece.index] as Extent)[0], piece.end];
  }
}

interface Recipe {
  segments: PlacedSegment[];
  ends: number[];
}

class RebuiltReader implements RangeReader {
  readonly size: number;
  private recipe?: Promise<Recipe>;

  constructor(
    private readonly decoder: Decoder,
    private readonly content: RangeReader,
    private readonly rebuild: Rebuild,
    private readonly layer: number,
    private readonly path: string,
  ) {
    this.size = rebuild.size;
  }

  async readInto(target: Uint8Array, offset: number, isStreaming: boolean): Promise<void> {
    const { segments, ends } = await this.opened();
    await readPieces(ends, target, offset, ({ index, from }, part) => {
      const placed = segments[index] as PlacedSegment;
      return isPlain(placed)
        ? this.content.readInto(part, placed.contentOffset + from, isStreaming)
        : this.decoder.readSegment(this.segmentOf(placed), from, part);
    });
  }

  async *needs(start: number, end: number): AsyncGenerator<Need, void> {
    const { segments, ends } = await this.opened();
    for (const piece of piecesOf(ends, start, end)) {
      const placed = segments[piece.index] as PlacedSegment;
      const { contentOffset, contentBytes } = placed;
      for await (const [block] of this.content.needs(contentOffset, contentOffset + contentBytes))
        yield [block, piece.end];
      if (!isPlain(placed)) yield [this.segmentOf(placed), piece.end];
    }
  }

  private segmentOf(placed: PlacedSegment): Segment {
    const { layer, path, content, rebuild } = this;
    const windowStart = placed.contentOffset - placed.historyBytes;
    return {
      key: `${layer} ${placed.fileOffset} ${path}`,
      layer,
      wrapper: rebuild.wrapper,
      recipe: placed,
      fillWindow: (window) => content.readInto(window, windowStart, true),
    };
  }

  private opened(): Promise<Recipe> {
    return (this.recipe ??= this.readRecipe().catch((error: unknown) => {
      this.recipe = undefined;
      throw error;
    }));
  }

  private async readRecipe(): Promise<Recipe> {
    const { wrapper, recipe } = this.rebuild;
    const stored = new ExtentsReader(this.decoder, recipe);
    const bytes = Buffer.allocUnsafeSlow(stored.size);
    await stored.readInto(bytes, 0, true);
    const { size } = this.content;
    const segments = placeSegments(wrapperNamed(wrapper), sourceOf(bytes), size, this.size);
    return { segments, ends: segments.map((one) => one.fileOffset + one.rebuiltBytes) };
  }
}

export function readerOf(decoder: Decoder, { path, content }: FileEntry): RangeReader {
  return rebuildsOf(content).reduce<RangeReader>(
    (inner, rebuild, layer) => new RebuiltReader(decoder, inner, rebuild, layer, path),
    new ExtentsReader(decoder, content.extents),
  );
}
