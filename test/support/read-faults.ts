import fs from 'node:fs';
import { syncBuiltinESMExports } from 'node:module';
import { constants } from 'node:os';

export const SECTOR = 4096;

/** While `use` runs, this thread's reads of a file fail at these sectors, as a failing drive's do. */
export async function withBadSectors<T>(
  path: string,
  sectors: number[],
  use: () => Promise<T> | T,
): Promise<T> {
  const { ino } = fs.statSync(path);
  const { readSync } = fs;
  const faulty = (file: number, to: Uint8Array, at: number, length: number, from: number) => {
    const bad = sectors.filter((one) => one * SECTOR < from + length && from < (one + 1) * SECTOR);
    if (bad.length === 0 || fs.fstatSync(file).ino !== ino)
      return readSync(file, to, at, length, from);
    // The system gives what lies before the fault, and fails only when it can give nothing.
    const before = Math.min(...bad) * SECTOR - from;
    if (before > 0) return readSync(file, to, at, before, from);
    if (from >= fs.fstatSync(file).size) return 0;
    throw Object.assign(new Error('EIO'), { code: 'EIO', errno: -constants.errno.EIO });
  };
  fs.readSync = faulty as typeof readSync;
  syncBuiltinESMExports();
  try {
    return await use();
  } finally {
    fs.readSync = readSync;
    syncBuiltinESMExports();
  }
}
