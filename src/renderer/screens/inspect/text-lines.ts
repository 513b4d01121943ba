import type { Sides } from '../../../contract/inspect.js';
import type { Side } from './sides.js';

/** A stretch of a line, marked where the two sides differ. */
export interface Run {
  text: string;
  marked: boolean;
}

/** One way to write each symbol of a line: in hex, say, or as a character. */
export interface Column<Item> {
  width: number;
  write(symbol: Item): string;
  /** What follows the symbol at this place in its line. */
  after(place: number): string;
}

/** How a view lays its symbols out. */
export interface Notation<Item> {
  /** How many symbols a line of this many characters holds. */
  perLine(characters: number): number;
  columns: Column<Item>[];
  label(offset: number): string;
}

function append(runs: Run[], text: string, marked: boolean): void {
  const last = runs.at(-1);
  if (last?.marked === marked) last.text += text;
  else if (text !== '') runs.push({ text, marked });
}

/** The difference shows a dot where the sides agree, and the original's symbol where they do not. */
export function lineOf<Item>(
  { original, restored }: Sides<ArrayLike<Item>>,
  side: Side,
  from: number,
  perLine: number,
  columns: Column<Item>[],
): Run[] {
  const runs: Run[] = [];
  for (const { width, write, after } of columns) {
    for (let place = 0; place < perLine; place++) {
      const [left, right] = [original?.[from + place], restored[from + place]];
      const differs = original !== null && left !== right;
      const symbol = side === 'restored' ? right : left;
      const agreed = side === 'difference' && !differs;
      const text =
        symbol === undefined ? ' '.repeat(width) : agreed ? '·'.repeat(width) : write(symbol);
      append(runs, text, differs);
      append(runs, after(place), false);
    }
    append(runs, ' ', false);
  }
  return runs;
}
