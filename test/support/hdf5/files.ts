import { execFileSync, spawnSync } from 'node:child_process';
import { mkdtempSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import type { StoredArray } from '../../../src/engine/formats/arrays/stored-array.js';
import { hdf5Start, readHdf5 } from '../../../src/engine/formats/hdf5/hdf5.js';
import { sourceOf, type ByteSource } from '../../../src/engine/layout/byte-source.js';

/** Another Python brings another release of the HDF5 library. */
const PYTHON = process.env.COLDFRAME_H5PY_PYTHON ?? '/usr/bin/python3';

export const hasH5py = spawnSync(PYTHON, ['-c', 'import h5py']).status === 0;

function run(script: string, folder: string, ...args: string[]) {
  const path = fileURLToPath(new URL(script, import.meta.url));
  return execFileSync(PYTHON, [path, ...args], { cwd: folder, maxBuffer: 2 ** 26 }).toString();
}

/** The files of write.py by name, and what the HDF5 library says of those in `described`. */
export function hdf5Files(names: string[] = [], described: string[] = []) {
  const folder = mkdtempSync(join(tmpdir(), 'coldframe-'));
  try {
    run('write.py', folder, folder, ...names);
    const files = readdirSync(folder).map((name) => [name, readFileSync(join(folder, name))]);
    return {
      files: Object.fromEntries(files) as Record<string, Buffer>,
      descriptions: described.length ? JSON.parse(run('describe.py', folder, ...described)) : {},
    };
  } finally {
    rmSync(folder, { recursive: true });
  }
}

export function read(bytes: Buffer, source: ByteSource = sourceOf(bytes)) {
  return readHdf5(source, hdf5Start(bytes.subarray(0, 8192), source) ?? 0);
}

export function chunksIn({ storage }: StoredArray) {
  return 'chunks' in storage ? [...storage.chunks()] : [];
}
