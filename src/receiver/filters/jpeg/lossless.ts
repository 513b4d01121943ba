// The bits of a lossless JPEG scan: docs/format/jpeg.md.
import { bitLength } from '../../readers.js';
import { item, must } from '../../refusal.js';
import type { IntervalWriter, Rows } from './interval.js';
import type { Scan } from './outline.js';

type Codes = Map<number, [bits: number, length: number]>;

function codesOf(table: Buffer | undefined): Codes {
  must(table, 'a Huffman table is missing');
  const codes: Codes = new Map();
  for (let length = 1, bits = 0, at = 16; length <= 16; length++, bits *= 2) {
    for (let count = item(table, length - 1); count > 0; count--, bits++) {
      const category = item(table, at++);
      if (category <= 16 && bits < 2 ** length && !codes.has(category))
        codes.set(category, [bits, length]);
    }
  }
  return codes;
}

function predict(predictor: number, a: number, b: number, c: number): number {
  const choices = [a, b, c, a + b - c, a + ((b - c) >> 1), b + ((a - c) >> 1), (a + b) >> 1];
  return item(choices, predictor - 1);
}

export function writeLossless(scan: Scan, dialect: number, rows: Rows, out: IntervalWriter): void {
  const precision = scan.frame.precision - scan.pointTransform;
  must(precision > 0 && scan.selection >= 1 && scan.selection <= 7, 'a scan is malformed');
  const modulus = 2 ** item([16, precision, precision, 16, 16, 16, 18], dialect);
  const lowest = item([1, 0, 1, 1, 0, 1, 0], dialect) - modulus / 2;
  const tables = scan.components.map(({ table }) => codesOf(table));
  const count = tables.length;
  let above: number[] | undefined;
  for (const row of rows) {
    for (const [at, value] of row.entries()) {
      let predicted = above ? item(above, at) : 2 ** (precision - 1);
      if (at >= count) {
        const left = item(row, at - count);
        predicted = above
          ? predict(scan.selection, left, predicted, item(above, at - count))
          : left;
      }
      const difference = ((value - predicted - lowest) & (modulus - 1)) + lowest;
      const category = bitLength(Math.abs(difference));
      const code = item(tables, at % count).get(category);
      must(code, 'a category has no code');
      out.put(...code);
      if (category < 16 || dialect >= 4) out.put(difference - (difference < 0 ? 1 : 0), category);
    }
    above = row;
  }
}
