import { isDeepStrictEqual } from 'node:util';
import { samplesOf, sampleValues, type Samples } from '../codecs/sample-values.js';
import { unitBytes, type VolumeShape } from '../layout/shape.js';
import { subtract } from './differences.js';
import { orientationOf, shownAt, type Orientation } from './orientation.js';
import type { Slice } from './views.js';
import type { Picture } from './volume.js';

/** A larger slice is thinned to this many pixels a side. */
const MAX_SHOWN_SIDE = 2048;

/** The stored pixels that are shown, and where. */
class Canvas {
  readonly step: number;
  readonly columns: number;
  readonly rows: number;
  readonly width: number;
  readonly height: number;

  constructor(
    shape: VolumeShape,
    private readonly orientation: Orientation,
    /** The values in a shown pixel. */
    readonly depth: 1 | 3,
  ) {
    this.step = Math.ceil(Math.max(shape.columns, shape.rows) / MAX_SHOWN_SIDE);
    this.columns = Math.ceil(shape.columns / this.step);
    this.rows = Math.ceil(shape.rows / this.step);
    [this.width, this.height] = orientation.swapped
      ? [this.rows, this.columns]
      : [this.columns, this.rows];
  }

  blank(): Float32Array {
    return new Float32Array(this.width * this.height * this.depth).fill(NaN);
  }

  pixelAt(column: number, row: number): number {
    const { x, y } = shownAt(this.orientation, this, column, row);
    return y * this.width + x;
  }
}

/** Reads the shown rows of a plane: all at once or, when it is thinned, one by one. */
function rowReader(
  picture: Picture,
  plane: number,
  step: number,
): (row: number) => Samples | undefined {
  const { source, shape } = picture;
  const offset = picture.planeOffsets[plane] ?? 0;
  const rowBytes = unitBytes({ ...shape, rows: 1 });
  const whole = step === 1 ? source.read(offset, unitBytes(shape)) : undefined;
  return (row) => {
    const start = row * step * rowBytes;
    const bytes = whole?.subarray(start, start + rowBytes) ?? source.read(offset + start, rowBytes);
    return bytes.length === rowBytes ? samplesOf(bytes, shape.sample) : undefined;
  };
}

function drawRow(
  canvas: Canvas,
  { facts, shape }: Picture,
  plane: number,
  row: number,
  samples: Samples,
  values: Float32Array,
): void {
  const bits = facts.valueBits ?? { count: shape.sample.bits, shift: 0 };
  const firstPixel = canvas.pixelAt(0, row);
  const step = (canvas.pixelAt(1, row) - firstPixel) * canvas.depth;
  for (let component = 0; component < shape.components; component++) {
    if (plane + component >= canvas.depth) return;
    const walk = {
      first: component,
      count: canvas.columns,
      run: 1,
      stride: canvas.step * shape.components,
    };
    const first = firstPixel * canvas.depth + plane + component;
    sampleValues().drawSamples(samples, walk, facts.scale, bits, { first, step }, values);
  }
}

/** The full-range conversion that DICOM shares with JPEG. */
function ybrToRgb(values: Float32Array, bits: number): void {
  const neutral = 2 ** (bits - 1);
  for (let at = 0; at < values.length; at += 3) {
    const luma = values[at] ?? 0;
    const blue = (values[at + 1] ?? 0) - neutral;
    const red = (values[at + 2] ?? 0) - neutral;
    values[at] = luma + 1.402 * red;
    values[at + 1] = luma - 0.344136 * blue - 0.714136 * red;
    values[at + 2] = luma + 1.772 * blue;
  }
}

function rangeOf(values: Float32Array): [number, number] {
  let least = Infinity;
  let greatest = -Infinity;
  for (let at = 0; at < values.length; at++) {
    const value = values[at] ?? NaN;
    if (value < least && value > -Infinity) least = value;
    if (value > greatest && value < Infinity) greatest = value;
  }
  return least <= greatest ? [least, greatest] : [0, 0];
}

function differenceOf(original: Float32Array, restored: Float32Array): Float32Array {
  const difference = new Float32Array(restored.length);
  for (let at = 0; at < difference.length; at++) {
    const value = (original[at] ?? 0) - (restored[at] ?? 0);
    if (Number.isFinite(value)) difference[at] = value;
  }
  return difference;
}

/** A picture from both sides, turned the way that the restored one says. */
export function drawSlice(picture: Picture, onDisk: Picture | undefined): Omit<Slice, 'path'> {
  const { facts, shape } = picture;
  const isAlike = isDeepStrictEqual(onDisk?.shape, shape) && onDisk?.facts.planes === facts.planes;
  const original = isAlike ? onDisk : undefined;
  const isColour =
    (facts.colour === 'rgb' || facts.colour === 'ybr') && shape.components * facts.planes >= 3;
  const orientation = orientationOf(facts.directions);
  const canvas = new Canvas(shape, orientation, isColour ? 3 : 1);
  const restoredValues = canvas.blank();
  const originalValues = original ? canvas.blank() : null;
  const differs = new Uint8Array(canvas.width * canvas.height);

  for (let plane = 0; plane < facts.planes; plane++) {
    const restoredRow = rowReader(picture, plane, canvas.step);
    const originalRow = original && rowReader(original, plane, canvas.step);
    for (let row = 0; row < canvas.rows; row++) {
      const [restored, read] = [restoredRow(row), originalRow?.(row)];
      if (restored) drawRow(canvas, picture, plane, row, restored, restoredValues);
      if (!restored || !read || !original || !originalValues) continue;
      drawRow(canvas, original, plane, row, read, originalValues);
      subtract(read, restored, shape.columns * shape.components)?.values.forEach((value, at) => {
        const column = Math.floor(at / shape.components / canvas.step);
        if (value !== 0) differs[canvas.pixelAt(column, row)] = 1;
      });
    }
  }
  for (const values of isColour && facts.colour === 'ybr' ? [restoredValues, originalValues] : []) {
    if (values) ybrToRgb(values, facts.valueBits?.count ?? shape.sample.bits);
  }

  const [across, down] = facts.spacing ?? [];
  const grey = facts.colour === 'inverted' ? 'inverted' : 'grey';
  return {
    width: canvas.width,
    height: canvas.height,
    step: canvas.step,
    colour: isColour ? 'rgb' : grey,
    spacing: across && down ? (orientation.swapped ? [down, across] : [across, down]) : null,
    edges: facts.directionsAssumed ? null : orientation.edges,
    range: rangeOf(restoredValues),
    restored: restoredValues,
    original: originalValues,
    difference: originalValues && differenceOf(originalValues, restoredValues),
    differs: originalValues && differs,
  };
}
