import { makeNode, type FrameNode } from '../../frames/node.js';
import { zstdCompress, zstdNode } from '../zstd/encoder.js';
import type { CopyTable } from './copy-table.js';
import { grammarAddon } from './native.js';
import {
  NO_BYTES,
  basesTransform,
  copiesTransform,
  copyTableTransform,
  linesTransform,
} from './transforms.js';

/** Headers can outweigh all else in a collection of close relatives. */
const FEW_HEADER_BYTES = 64 * 1024;
const FEW_HEADERS_LEVEL = 19;
const LEVEL = 7;
/** A spelling below this share of its residues is not worth a trial. */
const CHEAP_SPELLING = 1 / 256;
const TRIAL_LEVEL = 1;

/** Two buffers, each as long as the longest block. */
export type Scratch = readonly [Uint8Array, Uint8Array];

export interface Separated {
  /** What the grammar parses. It lies in the source or the scratch. */
  text: Uint8Array;
  areBases: boolean;
  /** Where each file's part of the text ends. */
  textCuts: number[];
  /** The steps from the text back to the source. */
  root: FrameNode;
}

function copiesNode(text: Uint8Array): FrameNode {
  return makeNode(copiesTransform, text.length, NO_BYTES);
}

export function separateNothing(source: Uint8Array, cuts: number[]): Separated {
  return { text: source, areBases: false, textCuts: cuts, root: copiesNode(source) };
}

/** The rows of an alignment repeat their gaps. A spelling pays for each again, and a copy does not. */
function isWorthSpelling(spelling: Uint8Array, residues: Uint8Array): boolean {
  return (
    spelling.length <= residues.length * CHEAP_SPELLING ||
    spelling.length <= zstdCompress(residues, TRIAL_LEVEL).length
  );
}

/** Sets headers and line ends aside, and for nucleotides also case and letters other than ACGT. */
export function separateFasta(source: Uint8Array, cuts: number[], scratch: Scratch): Separated {
  const native = grammarAddon();
  const lines = native.splitFastaLines(source, Uint32Array.from(cuts), scratch[0]);
  const textCuts = [...lines.residueCuts];
  const residues = scratch[0].subarray(0, textCuts.at(-1));
  const bases = scratch[1].subarray(0, residues.length);
  const split = native.splitBases(residues, bases);
  const spelling = split && isWorthSpelling(split, residues) ? split : undefined;

  const level = lines.headers.length <= FEW_HEADER_BYTES ? FEW_HEADERS_LEVEL : LEVEL;
  const root = makeNode(linesTransform, source.length, lines.layout, [
    zstdNode(lines.headers, level),
    spelling
      ? makeNode(basesTransform, bases.length, spelling, [copiesNode(bases)])
      : copiesNode(residues),
  ]);
  return { text: spelling ? bases : residues, areBases: spelling !== undefined, textCuts, root };
}

export function copyTableNode(table: CopyTable, areBases: boolean): FrameNode {
  const body = grammarAddon().encodeCopyTable(table.bytes);
  const inputs = areBases ? [] : [zstdNode(table.newBytes, LEVEL)];
  return makeNode(copyTableTransform, table.bytes.length, body, inputs);
}
