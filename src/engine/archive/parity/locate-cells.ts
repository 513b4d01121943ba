// A frame that lost or gained bytes is damaged as a whole, but most of its bytes have only moved.
// The checksums of the repair data find them, so that a shift costs a cell or two.
import { addTo } from '../../base/collections.js';
import type { Range } from '../../base/ranges.js';
import type { ArchiveFile } from '../archive-file.js';
import type { OnAudited } from '../audit.js';
import type { Cover } from './cover.js';
import { GroupCoder, cellChecksum } from './group.js';
import { RollingChecksum } from './rolling-checksum.js';

const SEARCH_BYTES = 1024 * 1024;

interface Cell {
  range: Range;
  checksums: number[];
}

/** Searches for a run of cells, between the bytes that lie before and after it. */
function locateRun(file: ArchiveFile, run: Cell[], rolling: RollingChecksum): void {
  const { width } = rolling;
  const [from, to] = [run[0]?.range[0] ?? 0, run.at(-1)?.range[1] ?? 0];
  const neighbours = [file.shiftAt(from - 1), file.shiftAt(to)];
  const [start, end] = [from + file.shiftAt(from - 1), to + file.shiftAt(to)];
  const liesAt = (index: number, at: number): boolean =>
    run[index]?.checksums.includes(cellChecksum(file.drive.read(at, width))) ?? false;
  const byChecksum = new Map<number, number[]>();
  for (const [index, { checksums }] of run.entries()) {
    for (const sum of new Set(checksums)) addTo(byChecksum, sum | 0, index);
  }

  let next = 0;
  const firstMatch = (offset: number): { index: number; at: number } | undefined => {
    const window = file.drive.read(offset, Math.min(SEARCH_BYTES + width - 1, end - offset));
    for (const [within, indices] of rolling.matches(window, byChecksum)) {
      const at = offset + within;
      const index = indices.find((one) => one >= next);
      const cell = index === undefined ? undefined : run[index];
      if (index === undefined || !cell) continue;
      // Among millions of places, 32 bits match by chance now and then.
      if (neighbours.includes(at - cell.range[0]) || liesAt(index + 1, at + width)) {
        return { index, at };
      }
    }
    return undefined;
  };

  for (let offset = Math.max(0, start); offset + width <= end && next < run.length;) {
    const match = liesAt(next, offset) ? { index: next, at: offset } : firstMatch(offset);
    const range = match && run[match.index]?.range;
    if (range) file.place(range, match.at - range[0]);
    [next, offset] = match ? [match.index + 1, match.at + width] : [next, offset + SEARCH_BYTES];
  }
}

/** Tells `file` where the cells lie that are whole, but not in their places. */
export async function locateCells(
  file: ArchiveFile,
  cover: Cover,
  onDone: OnAudited,
): Promise<void> {
  const coder = new GroupCoder(file, cover);
  const tables = Array.from({ length: cover.groups }, (_, group) => coder.tables(group));
  let rolling: RollingChecksum | undefined;
  let run: Cell[] = [];
  const endRun = (): void => {
    if (run.length > 0) locateRun(file, run, (rolling ??= new RollingChecksum(cover.cellBytes)));
    run = [];
  };
  for (let cell = 0; cell < cover.dataCells; cell++) {
    for (const [group, table] of tables.entries()) {
      const range = cover.dataRange(group, cell);
      const checksums = table.checksums(cell);
      // The first cell may be short.
      if (range[1] - range[0] < cover.cellBytes) continue;
      if (checksums.includes(cellChecksum(coder.readData(group, cell)))) endRun();
      else run.push({ range, checksums });
      await onDone(cover.cellBytes);
    }
  }
  endRun();
}
