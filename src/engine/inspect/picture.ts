import { isDeepStrictEqual } from 'node:util';
import type { Direction, PictureFacts } from '../formats/volume-facts.js';
import type { ByteSource } from '../layout/byte-source.js';
import type { SampleType } from '../layout/shape.js';
import { moved, orientationOf, type Orientation } from './orientation.js';
import type { Area } from './viewer.js';

/** The most of a file that is read at once, unless one row is longer. */
const READ_BYTES = 4 * 1024 * 1024;

/** Where a picture's samples lie in its file. */
export interface PixelLayout {
  sample: SampleType;
  columns: number;
  rows: number;
  /** The bytes from one pixel to the next, and from one row to the next. */
  pixelBytes: number;
  rowBytes: number;
  /** Where each component of the first pixel lies. */
  offsets: number[];
  /** Where the file's samples end, which may be before the picture does. */
  end: number;
}

/** One stored slice. An `x` and a `y` count in it as it is shown, the right way up. */
export class Picture {
  #facts?: PictureFacts;
  #orientation?: Orientation;

  constructor(
    private readonly source: ByteSource,
    readonly layout: PixelLayout,
    private readonly readFacts: () => PictureFacts,
  ) {}

  get facts(): PictureFacts {
    return (this.#facts ??= this.readFacts());
  }

  get orientation(): Orientation {
    return (this.#orientation ??= { ...orientationOf(this.facts.directions), ...this.facts.turn });
  }

  /** All of it, as it is shown. */
  get whole(): Area {
    const [width, height] = this.#turned(this.layout.columns, this.layout.rows);
    return { x: 0, y: 0, width, height };
  }

  /** A shown pixel's width and height. */
  get spacing(): [number, number] | undefined {
    return this.facts.spacing && this.#turned(...this.facts.spacing);
  }

  /** Where a rising `x` and a rising `y` lead. */
  get directions(): [Direction, Direction] | undefined {
    if (!this.facts.directions) return undefined;
    const [across, down] = this.#turned(...this.facts.directions);
    const { flipX, flipY } = this.orientation;
    return [moved([0, 0, 0], across, flipX ? -1 : 1), moved([0, 0, 0], down, flipY ? -1 : 1)];
  }

  /** Whether two pictures can be compared sample by sample. */
  isShapedLike({ layout }: Picture): boolean {
    const shapeOf = ({ sample, columns, rows, offsets }: PixelLayout): unknown[] => [
      sample,
      columns,
      rows,
      offsets.length,
    ];
    return isDeepStrictEqual(shapeOf(layout), shapeOf(this.layout));
  }

  storedAt(x: number, y: number): [column: number, row: number] {
    return this.#turned(...this.#flipped(x, y));
  }

  shownAt(column: number, row: number): [x: number, y: number] {
    return this.#flipped(...this.#turned(column, row));
  }

  /** The columns and rows that a shown area covers. */
  storedArea({ x, y, width, height }: Area): Area {
    const [a, b] = [this.storedAt(x, y), this.storedAt(x + width - 1, y + height - 1)];
    const [columns, rows] = this.#turned(width, height);
    return { x: Math.min(a[0], b[0]), y: Math.min(a[1], b[1]), width: columns, height: rows };
  }

  /** Where a pixel's first sample lies in the file. */
  byteAt(column: number, row: number): number {
    const { offsets, rowBytes, pixelBytes } = this.layout;
    return (offsets[0] ?? 0) + row * rowBytes + column * pixelBytes;
  }

  /** Where a stored pixel lies in the patient. */
  positionAt(column: number, row: number): Direction | undefined {
    const { origin, directions, spacing } = this.facts;
    if (!origin || !directions || !spacing) return undefined;
    return moved(
      moved(origin, directions[0], column * spacing[0]),
      directions[1],
      row * spacing[1],
    );
  }

  /** The samples of a stored area, a pixel's side by side, in as many rows as the file has whole. */
  read({ x, y, width, height }: Area): Uint8Array {
    const { sample, columns, pixelBytes, rowBytes, offsets, end } = this.layout;
    const sampleBytes = sample.bits / 8;
    const firstRowEnd = Math.max(...offsets) + (columns - 1) * pixelBytes + sampleBytes;
    const rows = Math.max(0, Math.min(height, Math.floor((end - firstRowEnd) / rowBytes) + 1 - y));
    const keptBytes = offsets.length * sampleBytes;
    const isPacked =
      pixelBytes === keptBytes &&
      offsets.every((at, index) => at === (offsets[0] ?? 0) + index * sampleBytes);
    if (isPacked && rowBytes === width * pixelBytes) {
      return this.source.read(this.byteAt(x, y), rows * rowBytes);
    }

    const kept = new Uint8Array(rows * width * keptBytes);
    const rowsAtOnce = Math.ceil(READ_BYTES / rowBytes);
    const partBytes = isPacked ? keptBytes : sampleBytes;
    for (const [component, offset] of offsets.slice(0, isPacked ? 1 : undefined).entries()) {
      for (let first = 0; first < rows; first += rowsAtOnce) {
        const count = Math.min(rowsAtOnce, rows - first);
        const length = (count - 1) * rowBytes + (width - 1) * pixelBytes + partBytes;
        const bytes = this.source.read(offset + (y + first) * rowBytes + x * pixelBytes, length);
        for (let row = 0; row < count; row++) {
          let [from, to] = [
            row * rowBytes,
            (first + row) * width * keptBytes + component * sampleBytes,
          ];
          if (isPacked) {
            kept.set(bytes.subarray(from, from + width * keptBytes), to);
            continue;
          }
          for (let column = 0; column < width; column++, from += pixelBytes, to += keptBytes) {
            for (let byte = 0; byte < sampleBytes; byte++)
              kept[to + byte] = bytes[from + byte] ?? 0;
          }
        }
      }
    }
    return kept;
  }

  #turned<Item>(first: Item, second: Item): [Item, Item] {
    return this.orientation.swapped ? [second, first] : [first, second];
  }

  #flipped(x: number, y: number): [number, number] {
    const { width, height } = this.whole;
    const { flipX, flipY } = this.orientation;
    return [flipX ? width - 1 - x : x, flipY ? height - 1 - y : y];
  }
}
