// Samples that are written as text, and tables of numbers in no known format.
import { groupsOf, sum } from '../base/collections.js';
import { counted } from '../base/wording.js';
import { decimalsAddon } from '../codecs/decimals/transform.js';
import type { ByteSource } from '../layout/byte-source.js';
import { MAX_CHANNELS, type DecimalsShape, type VolumeShape } from '../layout/shape.js';
import { readBuffer, type Reading, type Recogniser } from './reading.js';
import { summariseVolume } from './volume.js';

const WRITTEN_AS_TEXT = 'Its samples are written as text.';

/** A smaller table gains less than a frame of its own costs. */
const LEAST_TABLE_BYTES = 16 * 1024;
const GLANCE_BYTES = 2048;
const EXCERPT_BYTES = 256 * 1024;
/** Of what is no white space. */
const LEAST_DIGIT_SHARE = 0.55;
const LEAST_ROW_SHARE = 0.6;
/** Lines this long, and this much longer than they are many, are channels and not moments. */
const LONG_LINE = { numbers: 1000, aspect: 8 };

function middleOf(source: ByteSource, start: number, length: number): Buffer {
  return readBuffer(
    source,
    Math.max(start, Math.floor((start + source.size - length) / 2)),
    length,
  );
}

/** A comma is the point only where it does not part the numbers. */
function pointIn(text: string): DecimalsShape['point'] {
  return /\d,\d+[ \t;]+-?\d/.test(text) && !/\d\.\d|,\d+,/.test(text) ? ',' : '.';
}

/** The numbers in a row, or 0 where the lines are no rows. Undefined if their counts vary. */
function columnsIn(source: ByteSource, start: number, point: string): number | undefined {
  const excerpt = middleOf(source, start, Math.min(EXCERPT_BYTES, (source.size - start) / 2) | 0);
  const counts = [...decimalsAddon().numbersInLines(excerpt, point.charCodeAt(0)).subarray(1, -1)];
  if (counts.length === 0) return 0;
  const total = (lines: number[]): number => sum(lines, (count) => count);
  const [rows = []] = groupsOf(counts, (count) => count).sort((a, b) => total(b) - total(a));
  const [columns = 0] = rows;
  if (columns === 0 || total(rows) < LEAST_ROW_SHARE * total(counts)) return undefined;
  const lines = (counts.length * source.size) / excerpt.length;
  const isLong = columns >= Math.max(LONG_LINE.numbers, LONG_LINE.aspect * lines);
  return isLong || columns > MAX_CHANNELS ? 0 : columns;
}

function pointOf(source: ByteSource, start: number): DecimalsShape['point'] {
  return pointIn(middleOf(source, start, GLANCE_BYTES).toString('latin1'));
}

/** The text from `offset` on. With the size of a slice, its lines mean nothing. */
export function readDecimals(
  source: ByteSource,
  offset: number,
  slice?: DecimalsShape['slice'],
): Reading {
  const length = source.size - offset;
  if (length < LEAST_TABLE_BYTES) return { reason: WRITTEN_AS_TEXT };
  const point = pointOf(source, offset);
  const columns = slice ? 0 : (columnsIn(source, offset, point) ?? 0);
  const shape = { kind: 'decimals', columns, point, slice } as const;
  return { regions: [{ offset, length, shape }], unviewable: WRITTEN_AS_TEXT };
}

export function readTextVolume(
  source: ByteSource,
  offset: number,
  shape: VolumeShape,
  depths: number[],
): Reading {
  const { columns, rows, components } = shape;
  return {
    ...readDecimals(source, offset, { columns, rows, components }),
    summary: `${summariseVolume(shape, depths)}, as text`,
  };
}

export const recogniseTable: Recogniser = (_, probe) => {
  if (probe.size < LEAST_TABLE_BYTES) return undefined;
  const glance = middleOf(probe, 0, GLANCE_BYTES).toString('latin1').replace(/\s+/g, '');
  if (glance.replace(/\D+/g, '').length <= LEAST_DIGIT_SHARE * glance.length) return undefined;
  const point = pointOf(probe, 0);
  const columns = columnsIn(probe, 0, point);
  if (columns === undefined) return undefined;
  const read = (): Reading => ({
    summary: columns > 0 ? counted(columns, 'column') : '',
    regions: [{ offset: 0, length: probe.size, shape: { kind: 'decimals', columns, point } }],
  });
  return { kind: 'other', format: 'Table of numbers', read };
};
