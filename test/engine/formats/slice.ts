import { expect } from 'vitest';
import { look } from './look.js';

export const SLICE = { columns: 4, rows: 3, components: 1 };
export const near = (...values: number[]) => values.map((value) => expect.closeTo(value));
export const RAS = [near(-1, 0, 0), near(0, -1, 0)];

/** Expects one region that ends the file. */
export function expectLastBytes(file: Buffer, length: number, shape: object = SLICE) {
  expect(look({ file }).regions).toMatchObject([{ offset: file.length - length, length, shape }]);
}
