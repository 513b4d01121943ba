import { addon } from '../../base/addon.js';
import { FrameKind, buildFrame, isSealed, unsealed, seal } from '../../frames/frame.js';
import type { ArchiveFile } from '../archive-file.js';
import { BODY_AT, CHECKSUM_BYTES, type Cover } from './cover.js';

type GroupArguments = [cells: Uint8Array, cellBytes: number, parityCells: number];

interface ParityFunctions {
  cellChecksum(cell: Uint8Array): number;
  fillCells(...call: [...GroupArguments, lost: Uint8Array]): void;
  correctCells(...call: [...GroupArguments, suspects: Uint8Array, lost: Uint8Array]): void;
}

const CELL_ALIGNMENT = 64;
/** Finding a wrong byte takes two parity cells, where filling a known gap takes one. */
const CELLS_PER_WRONG_BYTE = 2;

/** Bytes, and where in the file they belong. */
export interface Patch {
  offset: number;
  bytes: Uint8Array;
}

/** Works out every frame of a cover's repair data from the bytes that are in the file. */
export type CoverEncoder = (cover: Cover, onFrame: (frame: Patch) => void) => Promise<void>;

export interface GroupMending {
  /** The data cells that were wrong, as they should be. They last until the next call. */
  patches: Patch[];
  complete: boolean;
  /** How many more cells the group could lose. */
  spareCells: number;
}

/** The CRC-32C of a cell. */
export function cellChecksum(cell: Uint8Array): number {
  return addon<ParityFunctions>().cellChecksum(cell);
}

function strideOf({ cellBytes }: Cover): number {
  return Math.ceil(cellBytes / CELL_ALIGNMENT) * CELL_ALIGNMENT;
}

function numbers(from: number, count: number): number[] {
  return Array.from({ length: count }, (_, index) => from + index);
}

function longestRun(cells: number[]): number[] {
  let longest: number[] = [];
  let run: number[] = [];
  for (const cell of cells) {
    run = run.at(-1) === cell - 1 ? [...run, cell] : [cell];
    if (run.length > longest.length) longest = run;
  }
  return longest;
}

/** Works on the groups of one cover, one at a time, in one buffer. */
export class GroupCoder {
  private readonly native = addon<ParityFunctions>();
  private readonly stride: number;

  constructor(
    private readonly file: ArchiveFile,
    private readonly cover: Cover,
    private readonly cells: Uint8Array = new Uint8Array(GroupCoder.bufferBytes(cover)),
  ) {
    this.stride = strideOf(cover);
  }

  /** The memory that one group takes. */
  static bufferBytes(cover: Cover): number {
    return strideOf(cover) * (cover.dataCells + cover.parityCells);
  }

  /** The frames of repair data that the covered bytes call for. */
  encode(group: number): Patch[] {
    const { cover } = this;
    const table = Buffer.alloc(CHECKSUM_BYTES * cover.dataCells);
    for (let cell = 0; cell < cover.dataCells; cell++) {
      table.writeUInt32LE(cellChecksum(this.readData(group, cell)), CHECKSUM_BYTES * cell);
    }
    const parity = numbers(cover.dataCells, cover.parityCells);
    this.fill(parity);
    const frameAt = (offset: number, body: Uint8Array): Patch => ({
      offset,
      bytes: seal(buildFrame(FrameKind.parity, [cover.label, body]), offset),
    });
    return [
      ...cover.tableOffsets(group).map((offset) => frameAt(offset, table)),
      ...parity.map((cell, index) => frameAt(cover.parityOffset(group, index), this.cell(cell))),
    ];
  }

  /** Works out the group's damaged data cells. Each one that it returns matches its checksum. */
  mend(group: number): GroupMending {
    const { cover } = this;
    const { checksums, intact } = this.tables(group);
    const isRight = (cell: number): boolean =>
      cell < cover.dataCells && checksums(cell).includes(cellChecksum(this.cell(cell)));
    const suspects = this.load(group, isRight);
    const wrong = suspects.filter((cell) => cell < cover.dataCells);
    if (wrong.length > 0) this.solve(group, suspects, isRight);

    const patches = wrong.filter(isRight).map((cell) => {
      const [offset, end] = cover.dataRange(group, cell);
      return { offset, bytes: this.cell(cell).subarray(cover.cellBytes - (end - offset)) };
    });
    return {
      patches,
      complete: patches.length === wrong.length,
      spareCells: intact ? Math.max(0, cover.parityCells - suspects.length) : 0,
    };
  }

  /** A damaged table still vouches for every cell that it agrees with. */
  tables(group: number): { checksums: (cell: number) => number[]; intact: boolean } {
    const offsets = this.cover.tableOffsets(group);
    const tables = offsets.map((offset) => this.read(offset, this.cover.tableFrameBytes));
    return {
      checksums: (cell) => tables.map((one) => one.readUInt32LE(BODY_AT + CHECKSUM_BYTES * cell)),
      intact: tables.every((table, index) => isSealed(unsealed(table), offsets[index] ?? 0)),
    };
  }

  private solve(group: number, suspects: number[], isRight: (cell: number) => boolean): void {
    const { dataCells, parityCells } = this.cover;
    if (suspects.length <= parityCells) return this.fill(suspects);

    // Too many cells are touched, but scattered damage seldom hits the same place in each. Cells in
    // a row may be a run of bad bytes instead, so the second try gives up on those.
    const run = longestRun(suspects);
    const guesses = run.length + CELLS_PER_WRONG_BYTE <= parityCells ? [[], run] : [[]];
    for (const lost of guesses as number[][]) {
      if (lost.length > 0) this.load(group, isRight);
      const searched = Uint8Array.from(suspects.filter((cell) => !lost.includes(cell)));
      this.native.correctCells(...this.group, searched, Uint8Array.from(lost));
      const left = suspects.filter((cell) => !isRight(cell));
      // Parity cells have no checksum to show that they are right again, so try trusting them too.
      const leftData = left.filter((cell) => cell < dataCells || lost.includes(cell));
      const gaps = left.length <= parityCells ? left : leftData;
      if (gaps.length <= parityCells) this.fill(gaps);
      if (leftData.every((cell) => cell >= dataCells || isRight(cell))) return;
    }
  }

  /** Reads every cell, and lists those that fail their checks. */
  private load(group: number, isRight: (cell: number) => boolean): number[] {
    const { cover } = this;
    const suspects: number[] = [];
    for (let cell = 0; cell < cover.dataCells; cell++) {
      this.readData(group, cell);
      const [from, to] = cover.dataRange(group, cell);
      if (from < to && !isRight(cell)) suspects.push(cell);
    }
    for (let index = 0; index < cover.parityCells; index++) {
      const offset = cover.parityOffset(group, index);
      const frame = this.read(offset, cover.cellFrameBytes);
      this.cell(cover.dataCells + index).set(frame.subarray(BODY_AT, BODY_AT + cover.cellBytes));
      if (!isSealed(unsealed(frame), offset)) suspects.push(cover.dataCells + index);
    }
    return suspects;
  }

  private get group(): GroupArguments {
    return [this.cells, this.stride, this.cover.parityCells];
  }

  private fill(lost: number[]): void {
    this.native.fillCells(...this.group, Uint8Array.from(lost));
  }

  private cell(cell: number): Uint8Array {
    return this.cells.subarray(cell * this.stride, cell * this.stride + this.cover.cellBytes);
  }

  /** It lasts until the same cell of another group is read. */
  readData(group: number, cell: number): Uint8Array {
    const [from, to] = this.cover.dataRange(group, cell);
    const bytes = this.cell(cell);
    const padding = bytes.length - (to - from);
    this.file.fill(bytes.fill(0, 0, padding).subarray(padding), from);
    return bytes;
  }

  private read(offset: number, length: number): Buffer {
    const bytes = Buffer.allocUnsafe(length);
    this.file.fill(bytes, offset);
    return bytes;
  }
}
