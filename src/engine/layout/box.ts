// Arithmetic on arrays of any number of axes. The slowest axis comes first.
import { addon } from '../base/addon.js';

export type Axes = readonly number[];

/** A corner in an array of bytes, whose last axis counts bytes. */
export interface BoxPlace {
  bytes: Uint8Array;
  sizes: Axes;
  /** By default, the array's first. */
  corner?: Axes;
}

export function product(sizes: Axes): number {
  return sizes.reduce((all, size) => all * size, 1);
}

/** Two lists, put together axis by axis. */
export function paired(a: Axes, b: Axes, join: (a: number, b: number) => number): number[] {
  return a.map((value, axis) => join(value, b[axis] ?? NaN));
}

/** How many chunks it takes to cover each axis. */
export function gridOf(sizes: Axes, chunk: Axes): number[] {
  return paired(sizes, chunk, (size, step) => Math.ceil(size / step));
}

export function placeOf(index: number, sizes: Axes): number[] {
  const place = [...sizes];
  for (let axis = sizes.length - 1; axis >= 0; axis--) {
    const size = sizes[axis] ?? 1;
    place[axis] = index % size;
    index = Math.floor(index / size);
  }
  return place;
}

export function indexOf(place: Axes, sizes: Axes): number {
  return place.reduce((index, at, axis) => index * (sizes[axis] ?? 1) + at, 0);
}

/** Every place in a box, with the last axis counting fastest. */
export function* placesIn(corner: Axes, extent: Axes): Generator<number[]> {
  for (let index = 0, count = product(extent); index < count; index++)
    yield paired(placeOf(index, extent), corner, (step, start) => start + step);
}

/** The same sizes, with the last counting bytes and not elements. */
export function inBytes(sizes: Axes, elementBytes: number): number[] {
  return sizes.with(-1, (sizes.at(-1) ?? 1) * elementBytes);
}

export function copyBox(from: BoxPlace, to: BoxPlace, extent: Axes): void {
  const origin = extent.map(() => 0);
  const lists = [from.sizes, from.corner ?? origin, to.sizes, to.corner ?? origin, extent];
  addon<{ copyBox(from: Uint8Array, to: Uint8Array, lists: Uint32Array): void }>().copyBox(
    from.bytes,
    to.bytes,
    new Uint32Array(lists.flat()),
  );
}
