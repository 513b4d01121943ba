import type { Pixels, ShownSlice } from '../../../contract/inspect.js';
import type { Size } from './geometry.js';

const WHITE = 255;
const OPAQUE = 0xff000000;
/** Pixels as little-endian words: alpha, blue, green, red. */
const GREY_STEP = 0x00010101;
const DIFFERING = 0xff525fff;

export interface GreyWindow {
  centre: number;
  width: number;
}

/** One pane's picture. Its memory serves slice after slice. */
export class SlicePicture {
  private readonly canvas = new OffscreenCanvas(1, 1);
  private image = new ImageData(1, 1);

  showValues(slice: ShownSlice, values: Pixels, window: GreyWindow): OffscreenCanvas {
    const gain = (slice.colour === 'inverted' ? -WHITE : WHITE) / window.width;
    const offset = (WHITE + 1) / 2 - window.centre * gain;
    const level = (at: number): number =>
      Math.max(0, Math.min(WHITE, (values[at] as number) * gain + offset)) | 0;
    const pixels = this.pixelsFor(slice);
    if (slice.colour === 'rgb') {
      for (let at = 0; at < pixels.length; at++) {
        pixels[at] = OPAQUE | level(3 * at) | (level(3 * at + 1) << 8) | (level(3 * at + 2) << 16);
      }
    } else {
      for (let at = 0; at < pixels.length; at++) pixels[at] = OPAQUE | (level(at) * GREY_STEP);
    }
    return this.finish();
  }

  /** Transparent where the two sides agree. A pixel stands for `cell` each way, so that none is lost. */
  showDifferences(
    { width, height }: ShownSlice,
    differs: Uint8Array,
    cell: number,
  ): OffscreenCanvas {
    const size = { width: Math.ceil(width / cell), height: Math.ceil(height / cell) };
    const pixels = this.pixelsFor(size).fill(0);
    for (let at = 0; at < differs.length; at++) {
      if (!differs[at]) continue;
      pixels[Math.floor(at / width / cell) * size.width + Math.floor((at % width) / cell)] =
        DIFFERING;
    }
    return this.finish();
  }

  private pixelsFor({ width, height }: Size): Uint32Array {
    if (this.image.width !== width || this.image.height !== height) {
      this.image = new ImageData(width, height);
      Object.assign(this.canvas, { width, height });
    }
    return new Uint32Array(this.image.data.buffer);
  }

  private finish(): OffscreenCanvas {
    this.canvas.getContext('2d')?.putImageData(this.image, 0, 0);
    return this.canvas;
  }
}
