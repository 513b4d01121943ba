// Sequence among other text, as in GenBank, EMBL and GFF3 files. See docs/format/flat-file.md.
import { addon } from '../../base/addon.js';
import type { Transform } from '../../frames/node.js';
import { inputAt } from './transforms.js';

export interface FlatFile {
  layout: Uint8Array;
  /** All lines that are no sequence. */
  text: Uint8Array;
  residues: Uint8Array;
  /** How many residues lie before each cut. */
  residueCuts: number[];
}

interface FlatFileFunctions {
  splitFlatFile(source: Uint8Array, cuts: Uint32Array): FlatFile;
  joinFlatFile(
    layout: Uint8Array,
    text: Uint8Array,
    residues: Uint8Array,
    source: Uint8Array,
  ): void;
}

export function splitFlatFile(source: Uint8Array, cuts: number[]): FlatFile {
  return addon<FlatFileFunctions>().splitFlatFile(source, Uint32Array.from(cuts));
}

export const flatFileTransform: Transform = {
  name: 'flat-file',
  version: 1,
  decode(_body, inputs, output) {
    const [layout, text, residues] = [inputAt(inputs, 0), inputAt(inputs, 1), inputAt(inputs, 2)];
    addon<FlatFileFunctions>().joinFlatFile(layout, text, residues, output);
  },
};
