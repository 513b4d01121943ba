import type { Sides } from '../../../contract/inspect.js';
import type { Side } from './sides.js';

/** A part of a line, which differs between the two sides or does not. */
export interface Run {
  text: string;
  differs: boolean;
  marked: boolean;
  /** The CSS class that colours it. */
  hue: string;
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

function append(runs: Run[], run: Run): void {
  const last = runs.at(-1);
  if (last?.differs === run.differs && last.marked === run.marked && last.hue === run.hue) {
    last.text += run.text;
  } else if (run.text !== '') runs.push(run);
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
      append(runs, { text, differs, marked: isMarked(from + place), hue });
      append(runs, { text: after(place), differs: false, marked: false, hue });
    }
    append(runs, { text: ' ', differs: false, marked: false, hue: '' });
  }
  return runs;
}

export interface LayeredText {
  /** All the text, to be read and selected. What a layer draws is `unpainted` here. */
  lines: Run[][];
  /** By hue, the page with spaces in place of all else. */
  layers: Map<string, string>;
}

/** An element for each base would make a page slow to turn, so each hue is drawn as one text on top. */
export function layered(coloured: Run[][]): LayeredText {
  const layerOf = ({ hue, marked }: Run): string => (marked ? '' : hue);
  const hues = new Set(coloured.flatMap((runs) => runs.map(layerOf)).filter(Boolean));
  const layers = new Map<string, string>();
  for (const hue of hues) {
    const textOf = (run: Run): string =>
      layerOf(run) === hue ? run.text : ' '.repeat(run.text.length);
    layers.set(hue, coloured.map((runs) => runs.map(textOf).join('')).join('\n'));
  }
  const lines = coloured.map((runs) => {
    const plain: Run[] = [];
    for (const run of runs) append(plain, { ...run, hue: layerOf(run) ? 'unpainted' : run.hue });
    return plain;
  });
  return { lines, layers };
}

export function baseHue(base: string): string {
  return /[acgtu]/i.test(base) ? `base-${base.toLowerCase()}` : '';
}
