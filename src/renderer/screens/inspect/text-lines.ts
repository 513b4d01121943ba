import type { Sides } from '../../../engine/inspect/views.js';
import type { Side } from './sides.js';

/** A part of a line, which differs between the two sides or does not. */
export interface Run {
  text: string;
  differs: boolean;
  /** Its CSS classes. */
  look: string;
}

/** One way to write each symbol of a line: in hex, say, or as a character. */
export interface Column<Item> {
  width: number;
  write(symbol: Item): string;
  /** What follows the symbol at this place in its line. */
  after(place: number): string;
  /** The CSS class that colours a symbol. */
  colour?(symbol: Item): string;
}

/** How a view lays its symbols out. */
export interface Notation<Item> {
  /** How many symbols a line of this many characters holds. */
  perLine(characters: number): number;
  columns: Column<Item>[];
  label(offset: number): string;
}

function append(runs: Run[], text: string, differs: boolean, look: string): void {
  const last = runs.at(-1);
  if (last?.differs === differs && last.look === look) last.text += text;
  else if (text !== '') runs.push({ text, differs, look });
}

/** The difference shows a dot where the sides agree, and the original's symbol where they do not. */
export function lineOf<Item>(
  { original, restored }: Sides<ArrayLike<Item>>,
  side: Side,
  from: number,
  perLine: number,
  columns: Column<Item>[],
  isMarked: (index: number) => boolean,
): Run[] {
  const runs: Run[] = [];
  for (const { width, write, after, colour } of columns) {
    for (let place = 0; place < perLine; place++) {
      const [left, right] = [original?.[from + place], restored[from + place]];
      const differs = original !== null && left !== right;
      const symbol = side === 'restored' ? right : left;
      const agreed = side === 'difference' && !differs;
      const text =
        symbol === undefined ? ' '.repeat(width) : agreed ? '·'.repeat(width) : write(symbol);
      const hue = symbol === undefined || agreed || differs ? '' : (colour?.(symbol) ?? '');
      append(runs, text, differs, isMarked(from + place) ? `${hue} sought` : hue);
      if (after(place)) append(runs, after(place), false, hue);
    }
    append(runs, ' ', false, '');
  }
  return runs;
}
