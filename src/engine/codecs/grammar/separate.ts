import { asBuffer } from '../../base/bytes.js';
import { sum } from '../../base/collections.js';
import { makeNode, type FrameNode } from '../../frames/node.js';
import { zstdCompress, zstdNode } from '../zstd/encoder.js';
import type { CopyTable } from './copy-table.js';
import { flatFileTransform, splitFlatFile } from './flat-file.js';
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
const BASES_PER_BYTE = 4;
/** A flat file's annotations can take as much room as its sequence. */
const FEW_ANNOTATION_BYTES = 512 * 1024;
/** A spelling this short cannot hide a line of annotation that is worth a second look. */
const SHORT_SPELLING_BYTES = 64;
const SEPARATORS = [' ', '\t', '\0'];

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

interface Spelled extends Pick<Separated, 'text' | 'areBases'> {
  /** The steps from the text back to the residues. */
  node: FrameNode;
}

function spell(residues: Uint8Array, room: Uint8Array): Spelled {
  const bases = room.subarray(0, residues.length);
  const spelling = grammarAddon().splitBases(residues, bases);
  if (!spelling || !isWorthSpelling(spelling, residues))
    return { text: residues, areBases: false, node: copiesNode(residues) };
  const node = makeNode(basesTransform, bases.length, spelling, [copiesNode(bases)]);
  return { text: bases, areBases: true, node };
}

/** About what the residues and these streams would take, with no copies from other blocks. */
function likelyBytes({ text, areBases, node }: Spelled, streams: Uint8Array[]): number {
  const packed = (bytes: Uint8Array): number => zstdCompress(bytes, TRIAL_LEVEL).length;
  const residueBytes = Math.min(packed(text), areBases ? text.length / BASES_PER_BYTE : Infinity);
  return node.body.length + residueBytes + sum(streams, packed);
}

function mayHoldText(residues: Uint8Array, { areBases, node }: Spelled): boolean {
  if (areBases && node.body.length <= SHORT_SPELLING_BYTES) return false;
  return SEPARATORS.some((separator) => asBuffer(residues).includes(separator));
}

/** Sets aside every line that is no sequence, if that is likely to take less than `mostBytes`. */
function separateFlatFile(
  source: Uint8Array,
  cuts: number[],
  mostBytes: number,
): Separated | undefined {
  const { layout, text, residues, residueCuts } = splitFlatFile(source, cuts);
  // Bases that share their line with a name would all be text.
  if (residues.length === 0) return undefined;
  const spelled = spell(residues, Buffer.allocUnsafeSlow(residues.length));
  if (likelyBytes(spelled, [layout, text]) >= mostBytes) return undefined;
  const root = makeNode(flatFileTransform, source.length, NO_BYTES, [
    zstdNode(layout),
    zstdNode(text, text.length <= FEW_ANNOTATION_BYTES ? FEW_HEADERS_LEVEL : LEVEL),
    spelled.node,
  ]);
  return { ...spelled, textCuts: residueCuts, root };
}

/** Sets headers and line ends aside, and for nucleotides also case and letters other than ACGT. */
export function separateFasta(source: Uint8Array, cuts: number[], scratch: Scratch): Separated {
  const { layout, headers, residueCuts } = grammarAddon().splitFastaLines(
    source,
    Uint32Array.from(cuts),
    scratch[0],
  );
  const textCuts = [...residueCuts];
  const residues = scratch[0].subarray(0, textCuts.at(-1));
  const spelled = spell(residues, scratch[1]);
  const flat =
    mayHoldText(residues, spelled) &&
    separateFlatFile(source, cuts, layout.length + likelyBytes(spelled, [headers]));
  if (flat) return flat;
  const level = headers.length <= FEW_HEADER_BYTES ? FEW_HEADERS_LEVEL : LEVEL;
  const root = makeNode(linesTransform, source.length, layout, [
    zstdNode(headers, level),
    spelled.node,
  ]);
  return { ...spelled, textCuts, root };
}

export function copyTableNode(table: CopyTable, areBases: boolean): FrameNode {
  const body = grammarAddon().encodeCopyTable(table.bytes);
  const inputs = areBases ? [] : [zstdNode(table.newBytes, LEVEL)];
  return makeNode(copyTableTransform, table.bytes.length, body, inputs);
}
