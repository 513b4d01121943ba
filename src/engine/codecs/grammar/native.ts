import { addon } from '../../base/addon.js';

/** A block between the steps of a collection. It stays on the thread that made it. */
export interface BlockHandle {
  readonly opaque: unique symbol;
}

interface SplitLines {
  layout: Uint8Array;
  headers: Uint8Array;
  /** How many residues lie before each cut. */
  residueCuts: Uint32Array;
}

/** The functions of native/codecs/grammar/binding.cpp. Those that fill an array take it last. */
interface GrammarFunctions {
  splitFastaLines(source: Uint8Array, cuts: Uint32Array, residues: Uint8Array): SplitLines;
  joinFastaLines(
    layout: Uint8Array,
    headers: Uint8Array,
    residues: Uint8Array,
    source: Uint8Array,
  ): void;
  /** Returns how the bases are spelled, or nothing if the residues are not nucleotides. */
  splitBases(residues: Uint8Array, bases: Uint8Array): Uint8Array | undefined;
  joinBases(spelling: Uint8Array, bases: Uint8Array, residues: Uint8Array): void;
  encodeCopyTable(table: Uint8Array): Uint8Array;
  decodeCopyTable(coded: Uint8Array, otherNewBytes: Uint8Array, table: Uint8Array): void;
  blockOfCopyTable(coded: Uint8Array): number;
  /** Counts the ASCII characters that are neither space nor control. */
  countVisible(bytes: Uint8Array): number;
  /** Writes the text of the first table. */
  expandCopies(tables: Uint8Array[], text: Uint8Array): void;

  /** Returns a number that any thread of the process can use. */
  openCollection(generationBytes: number): number;
  closeCollection(collection: number): void;
  sealGeneration(collection: number): void;
  collectionCounts(collection: number): Record<string, number>;

  /** Threads may parse at the same time. */
  parseBlock(collection: number, text: Uint8Array): BlockHandle;
  /** One block at a time, in input order. Returns its copy table, which `label` then names. */
  commitBlock(block: BlockHandle, text: Uint8Array, areBases: boolean, label: number): Uint8Array;
  /**
   * Reads its text back, and returns the labels of the tables needed, its own first. Throws unless
   * its own is `decodedTable` and the others are unchanged.
   */
  expandBlock(block: BlockHandle, decodedTable: Uint8Array, text: Uint8Array): Uint32Array;

  /** Takes back an archive's tables in order, each labelled by its number. False when full. */
  restoreTable(collection: number, table: Uint8Array): boolean;
  /** `parseBlock` and `commitBlock` for a restored table. */
  reparseBlock(collection: number, number: number): BlockHandle;
  relearnBlock(block: BlockHandle, number: number): void;
}

export function grammarAddon(): GrammarFunctions {
  return addon<GrammarFunctions>();
}
