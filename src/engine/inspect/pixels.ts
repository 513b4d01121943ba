import { isDeepStrictEqual } from 'node:util';
import type { PictureFacts } from '../formats/volume-facts.js';
import { samplesOf } from '../layout/sample-values.js';
import { subtract } from './differences.js';
import type { Picture } from './picture.js';
import { storedValues, type StoredValues } from './stored-values.js';
import type { Area } from './viewer.js';

/** The most pixels that are held at once while a whole picture is gone through. */
const STRIP_PIXELS = 2 ** 20;

/** A picture of the archive's copy, and the original's if it has one of the same shape. */
export interface PicturePair {
  restored: Picture;
  original?: Picture;
}

type PixelValues = (pixel: number, component: number) => number;

/** The values in a shown pixel. */
export function depthOf({ facts, layout }: Picture): 1 | 3 {
  const isColour = (facts.colour === 'rgb' || facts.colour === 'ybr') && layout.offsets.length >= 3;
  return isColour || facts.palette ? 3 : 1;
}

/** Cuts an area into strips of whole rows, which bounds the memory that each takes. */
export function* stripsOf(area: Area): Generator<Area> {
  const rows = Math.ceil(STRIP_PIXELS / area.width);
  for (let row = 0; row < area.height; row += rows) {
    yield { ...area, y: area.y + row, height: Math.min(rows, area.height - row) };
  }
}

function numbersIn(bytes: Uint8Array, { facts, layout }: Picture): StoredValues {
  const stored = storedValues(bytes, layout.sample);
  if (!facts.valueBits) return stored;
  const spare = 32 - facts.valueBits.count;
  const above = spare - facts.valueBits.shift;
  return layout.sample.encoding === 'signed'
    ? (index) => (stored(index) << above) >> spare
    : (index) => (stored(index) << above) >>> spare;
}

/** The full-range conversion that DICOM shares with JPEG: what blue and red add to each colour. */
const FROM_YBR = [
  [0, 1.402],
  [-0.344136, -0.714136],
  [1.772, 0],
] as const;

/** Some of a picture's pixels, row after row. */
export class Pixels {
  readonly bytes: Uint8Array;
  /** Those that the file holds. */
  readonly count: number;
  /** A pixel's value in the picture's unit; under a palette, its index. NaN where the file has ended. */
  readonly value: PixelValues;
  /** Its value or, in colour, its red, green or blue. */
  readonly shown: PixelValues;

  constructor(picture: Picture, area: Area) {
    const { facts, layout } = picture;
    const components = layout.offsets.length;
    this.bytes = picture.read(area);
    const count = (this.count = Math.floor(
      (this.bytes.length * 8) / layout.sample.bits / components,
    ));
    const numbers = numbersIn(this.bytes, picture);
    const { slope, intercept } = facts.scale;
    const scaled: PixelValues = (pixel, component) =>
      pixel < count ? numbers(pixel * components + component) * slope + intercept : NaN;
    const neutral = 2 ** ((facts.valueBits?.count ?? layout.sample.bits) - 1);
    const fromYbr: PixelValues = (pixel, component) => {
      const weights = FROM_YBR[component];
      if (!weights) return scaled(pixel, component);
      const [blue, red] = weights;
      return (
        scaled(pixel, 0) + blue * (scaled(pixel, 1) - neutral) + red * (scaled(pixel, 2) - neutral)
      );
    };
    const { palette } = facts;
    this.value = facts.colour === 'ybr' && components >= 3 ? fromYbr : scaled;
    this.shown = palette
      ? (pixel, component) => palette[(component * palette.length) / 3 + scaled(pixel, 0)] ?? NaN
      : this.value;
  }
}

function meaningOf({ scale, colour, valueBits, palette }: PictureFacts): unknown[] {
  return [scale.slope, scale.intercept, colour, valueBits, palette];
}

/** The same stored area from both sides. */
export class PixelsPair {
  readonly restored: Pixels;
  readonly original?: Pixels;

  constructor(
    readonly pictures: PicturePair,
    readonly area: Area,
  ) {
    this.restored = new Pixels(pictures.restored, area);
    this.original = pictures.original && new Pixels(pictures.original, area);
  }

  /** For each pixel, how many of its stored samples differ. Nothing if none does. */
  differingSamples(): Uint8Array | undefined {
    const { restored, original } = this;
    if (!original) return undefined;
    const { sample, offsets } = this.pictures.restored.layout;
    const samples = Math.min(restored.count, original.count) * offsets.length;
    const found = subtract(
      samplesOf(original.bytes, sample),
      samplesOf(restored.bytes, sample),
      samples,
    );
    if (!found?.differing) return undefined;
    const counts = new Uint8Array(restored.count);
    for (let at = 0; at < samples; at++) {
      const pixel = Math.floor(at / offsets.length);
      if (found.values[at] !== 0) counts[pixel] = (counts[pixel] ?? 0) + 1;
    }
    return counts;
  }

  /** Other than 0 for each pixel whose samples or shown values differ, or that the original lacks. */
  marks(): Uint8Array | undefined {
    const { restored, original, pictures } = this;
    const stored = this.differingSamples();
    if (!original || !pictures.original) return undefined;
    const [ours, theirs] = [pictures.restored.facts, pictures.original.facts];
    const isSameUnit = ours.scale.unit === theirs.scale.unit;
    const isSameMeaning = isSameUnit && isDeepStrictEqual(meaningOf(ours), meaningOf(theirs));
    if (isSameMeaning && original.count >= restored.count) return stored;
    const marks = (stored ?? new Uint8Array(restored.count)).fill(
      1,
      isSameUnit ? original.count : 0,
    );
    const depth = isSameMeaning ? 0 : depthOf(pictures.restored);
    for (let component = 0; component < depth; component++) {
      for (let pixel = 0; pixel < marks.length; pixel++) {
        const [a, b] = [restored.shown(pixel, component), original.shown(pixel, component)];
        if (a !== b && !Object.is(a, b)) marks[pixel] = 1;
      }
    }
    return marks;
  }
}
