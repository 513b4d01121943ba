// A NRRD or MetaImage header may name one file for each slice, in a list or by a pattern.
import { product } from '../layout/box.js';
import type { Probe } from '../layout/byte-source.js';
import { unitBytes } from '../layout/shape.js';
import type { Reading } from './reading.js';

/** The header is read again for each of them. */
const MAX_FILES = 2048;
const LIST = /^LIST\b/i;
/** A `printf` format, the first and the last number, and the step. */
const PATTERN = /^(.*?)%(0?)(\d?)d(\S*)(?:\s+(-?\d+)(?:\s+(-?\d+)(?:\s+(-?\d+))?)?)?/;

/** The files that a field names, if it names several. A list follows that field's line. */
export function sliceFiles(field: string, header: string, slices = NaN): string[] | undefined {
  if (LIST.test(field)) {
    const lines = header.split(/[\r\n]+/).map((line) => line.trim());
    const first = 1 + lines.findIndex((line) => /^(element)?data ?file\s*[:=]/i.test(line));
    return lines.slice(first, first + MAX_FILES).filter(Boolean);
  }
  const [, before, zero, width, after, first = '1', last, step = '1'] = PATTERN.exec(field) ?? [];
  if (before === undefined) return undefined;
  const count = last === undefined ? slices : 1 + (Number(last) - Number(first)) / Number(step);
  return Array.from({ length: Math.min(count, MAX_FILES) }, (_, index) => {
    const digits = String(Number(first) + index * Number(step));
    return before + digits.padStart(Number(width), zero || ' ') + after;
  });
}

/** The sizes of what one file holds. The files count along the slowest axes. */
export function sizesInFile(sizes: number[], files: number): number[] {
  return sizes.map((size, axis) => {
    const filesAlong = files / product(sizes.slice(axis + 1));
    return filesAlong > 1 ? Math.max(1, Math.floor(size / filesAlong)) : size;
  });
}

/** The files of one header are one volume. */
export function asSlice(reading: Reading, header: Probe, position: number): Reading {
  const [region] = reading.regions ?? [];
  const isSlice = region && region.length === unitBytes(region.shape);
  return isSlice
    ? { ...reading, series: { key: `${header.folder}\0${header.name}`, position } }
    : reading;
}
