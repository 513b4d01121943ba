import { UNSCALED, type Scale } from './scale.js';

/** A direction in the patient: towards the left, the back and the head. */
export type Direction = [left: number, posterior: number, superior: number];

/** How stored pixels become a picture. `inverted` is grey with the lowest value white. */
export type Colour = 'grey' | 'inverted' | 'rgb' | 'ybr';

/** How stored columns and rows are turned for showing. The flips follow the swap. */
export interface Turn {
  swapped: boolean;
  flipX: boolean;
  flipY: boolean;
}

/** Where a picture lies. Lengths are in millimetres. */
export interface Geometry {
  /** The distance between columns and between rows. */
  spacing?: [number, number];
  /** Where rising column numbers and rising row numbers lead. */
  directions?: [Direction, Direction];
  /** The middle of its first pixel. */
  origin?: Direction;
  sliceSpacing?: number;
  /** Where rising slice numbers lead. */
  sliceDirection?: Direction;
}

export interface PictureFacts extends Geometry {
  scale: Scale;
  colour: Colour;
  /** Whether the directions are only the format's custom, so that left and right are not sure. */
  directionsAssumed?: boolean;
  /** The turn that the file asks for, where it knows of no patient. */
  turn?: Turn;
  /** The bits of a sample that hold its value; the others may hold overlays. */
  valueBits?: { count: number; shift: number };
  /** For each stored value its red, then for each its green, then its blue, from 0 to 255. */
  palette?: number[];
  /** The display window that the file suggests. */
  window?: { centre: number; width: number };
}

/** One dimension of an array. Times, gradients and a vector's parts are `other`. */
export interface Axis {
  size: number;
  kind: 'space' | 'colour' | 'other';
}

/** A volume has `slices` pictures, which are stored `stride` apart. Other volumes fill the rest. */
export interface Stacking {
  slices: number;
  stride: number;
}

/** Describes the pictures in a file's regions, which have a volume's shape. */
export interface VolumeFacts extends PictureFacts {
  kind: 'volume';
  /** Above 1, each picture is this many consecutive slices, one for each component. */
  planes: number;
  /** For a file that is one array: its axes, the fastest first. Its geometry is the first slice's. */
  axes?: Axis[];
  /** For a file of pictures. Without it, they are one volume. */
  stacking?: Stacking;
  /** For a file whose pictures each have facts of their own. */
  picture?: (index: number) => PictureFacts;
}

export const PLAIN_VOLUME: VolumeFacts = {
  kind: 'volume',
  scale: UNSCALED,
  colour: 'grey',
  planes: 1,
};

export function colourOf(components: number): Colour {
  return components === 3 || components === 4 ? 'rgb' : 'grey';
}

export function spacingOf(
  across: number | undefined,
  down: number | undefined,
): VolumeFacts['spacing'] {
  const spacing: [number, number] = [Math.abs(across ?? 0), Math.abs(down ?? 0)];
  return spacing.every((step) => step > 0 && Number.isFinite(step)) ? spacing : undefined;
}

/** Directions from two vectors, whose axes `signs` turns into left, posterior and superior. */
export function directionsOf(
  across: readonly number[],
  down: readonly number[],
  signs: Direction = [1, 1, 1],
): VolumeFacts['directions'] {
  const turn = ([x = NaN, y = NaN, z = NaN]: readonly number[]): Direction => {
    const length = Math.hypot(x, y, z);
    return [(x * signs[0]) / length, (y * signs[1]) / length, (z * signs[2]) / length];
  };
  const directions: [Direction, Direction] = [turn(across), turn(down)];
  return directions.flat().every(Number.isFinite) ? directions : undefined;
}

/** Unless they are colours, a pixel's components are shown one at a time. */
export function componentAxis(size: number): Axis {
  return { size, kind: colourOf(size) === 'rgb' ? 'colour' : 'other' };
}

/** An array's first three dimensions are space. */
export function arrayAxes(sizes: number[]): Axis[] {
  return sizes.map((size, index) => ({ size, kind: index < 3 ? 'space' : 'other' }));
}

/** The axes of space in the order of a picture's columns, its rows and its slices. */
export function shownOrder<Item extends { size: number }>(space: Item[]): Item[] {
  const wide = space.filter(({ size }) => size > 1);
  return wide.length < 2 ? space : [...wide, ...space.filter(({ size }) => size <= 1)];
}

/** One axis of space: how far, and where to, a step along it leads. */
export interface SpaceAxis {
  size: number;
  step: number;
  vector?: number[];
}

/** An array's geometry. `signs` turns the file's own space into left, posterior and superior. */
export function geometryOf(space: SpaceAxis[], origin: number[], signs?: Direction): Geometry {
  const [across, down, through] = shownOrder(space);
  const [x = NaN, y = NaN, z = NaN] = origin;
  const directions = signs && directionsOf(across?.vector ?? [], down?.vector ?? [], signs);
  return {
    spacing: spacingOf(across?.step, down?.step),
    sliceSpacing: spacingOf(through?.step, 1)?.[0],
    directions,
    sliceDirection: directions && directionsOf(through?.vector ?? [], [1, 0, 0], signs)?.[0],
    origin:
      directions && Number.isFinite(x + y + z)
        ? [x * signs[0], y * signs[1], z * signs[2]]
        : undefined,
  };
}

const MILLIMETRES: [names: RegExp, length: number][] = [
  [/^(m|met(er|re)s?)$/, 1000],
  [/^cm$/, 10],
  [/^mm$/, 1],
  [/^([u\u00b5\u03bc]m|\\u00b5m|microns?|micromet(er|re)s?)$/, 1e-3],
  [/^nm$/, 1e-6],
];

/** NaN for a unit that is not known. */
export function millimetresIn(unit: string): number {
  return MILLIMETRES.find(([names]) => names.test(unit.toLowerCase()))?.[1] ?? NaN;
}

const SAME_POSITION_MM = 1e-4;

/** Finds the volumes among pictures whose positions come round again, or each come several times. */
export function stackingOf(positions: number[]): Stacking {
  const count = positions.length;
  const isSame = (a: number, b: number): boolean =>
    Math.abs((positions[a] ?? NaN) - (positions[b] ?? NaN)) < SAME_POSITION_MM;
  const stride = positions.findIndex((_, index) => !isSame(index, 0));
  if (stride > 0) {
    const again = positions.findIndex((_, index) => index > stride && isSame(index, 0));
    const period = again < 0 ? count : again;
    const fits = positions.every(
      (_, index) =>
        isSame(index, (index % period) - (index % stride)) &&
        (index % stride > 0 || !isSame(index, index - 1)),
    );
    if (fits && count % period === 0 && period % stride === 0) {
      return { slices: period / stride, stride };
    }
  }
  return { slices: count, stride: 1 };
}
