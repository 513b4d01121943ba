import { CHECKS, type FileRow } from '../contract/archive.js';
import type { FileReport } from '../engine/index.js';

export function rowOf(file: FileReport): FileRow {
  const { path, type, kind, format, mode, originalBytes, frameBytes } = file;
  const { encodeMs, recoveryMs, check } = file;
  return { path, type, kind, format, mode, originalBytes, frameBytes, encodeMs, recoveryMs, check };
}

const SIZES = ['originalBytes', 'frameBytes', 'modelBytes', 'payloadBytes', 'otherBytes'] as const;
const TIMES = ['encodeMs', 'recoveryMs'] as const;

/** A series as one file: sums of sizes and times, the worst check, and the first file's facts. */
export function sumOf([first, ...rest]: [FileReport, ...FileReport[]]): FileReport {
  const sum = { ...first, sha256: null, measures: {} };
  for (const file of rest) {
    for (const size of SIZES) sum[size] += file[size];
    for (const time of TIMES) {
      if (file[time] !== null) sum[time] = (sum[time] ?? 0) + file[time];
    }
    if (CHECKS.indexOf(file.check) < CHECKS.indexOf(sum.check)) sum.check = file.check;
  }
  return sum;
}
