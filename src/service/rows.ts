import type { FileRow } from '../contract/archive.js';
import type { FileReport } from '../engine/index.js';

export function rowOf(file: FileReport): FileRow {
  const { path, type, kind, format, mode, originalBytes, frameBytes } = file;
  const { encodeMs, recoveryMs, check } = file;
  return { path, type, kind, format, mode, originalBytes, frameBytes, encodeMs, recoveryMs, check };
}
