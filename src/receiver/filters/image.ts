// The settings of the filters whose chunk is one image: docs/format/jpeg.md and run-length.md.
import { must } from '../refusal.js';

export interface Image {
  columns: number;
  rows: number;
  components: number;
  sampleBytes: number;
}

export function imageOf(content: Buffer, settings: number[], sampleSizes: number[]): Image {
  const [columns = 0, rows = 0, components = 0, sampleBytes = 0] = settings;
  must(components <= 4 && sampleSizes.includes(sampleBytes), 'a pixel is malformed');
  const bytes = columns * rows * components * sampleBytes;
  must(bytes > 0 && bytes === content.length, 'an image has the wrong size');
  return { columns, rows, components, sampleBytes };
}

/** Collects the bytes of a chunk, up to a limit. */
export class Output {
  private room = Buffer.alloc(256);
  length = 0;

  constructor(private readonly mostBytes: number) {}

  get bytes(): Buffer {
    return this.room.subarray(0, this.length);
  }

  add(bytes: ArrayLike<number>): void {
    const end = this.length + bytes.length;
    must(end <= this.mostBytes, 'a chunk is too long');
    if (end > this.room.length) this.room = Buffer.concat([this.room], 2 * end);
    this.room.set(bytes, this.length);
    this.length = end;
  }
}
