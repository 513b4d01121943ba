import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, beforeAll } from 'vitest';
import {
  inspect,
  openArchive,
  pack,
  type Archive,
  type PackOptions,
} from '../../../src/engine/index.js';
import type { Viewer } from '../../../src/engine/inspect/viewer.js';
import { scratchFolder, writeTree } from '../../support/files.js';
import { patched, type Files } from '../../support/format-files.js';

/** Packs files as the folder `lab`, then deletes them: each test writes its own originals. */
export function packedLab(files: Files, options?: PackOptions) {
  let root: string;
  let archive: Archive;

  beforeAll(async () => {
    root = mkdtempSync(join(tmpdir(), 'coldframe-inspect-'));
    await pack([writeTree(join(root, 'lab'), files)], join(root, 'lab.cfa'), options);
    archive = openArchive(join(root, 'lab.cfa'));
    rmSync(join(root, 'lab'), { recursive: true });
  });

  afterAll(() => {
    archive.close();
    rmSync(root, { recursive: true });
  });

  return {
    archive: () => archive,
    /** Opens a file beside a folder that holds these originals. */
    open(name: string, originals: Files = {}) {
      const original = join(writeTree(scratchFolder(), originals), name);
      return Object.assign(inspect(archive, `lab/${name}`, original) as Viewer, { original });
    },
    same: (...names: string[]) => Object.fromEntries(names.map((name) => [name, files[name]])),
    changed(name: string, offset: number, bytes: number[] | string) {
      const file = Buffer.from(files[name]);
      return { [name]: patched(file, offset < 0 ? file.length + offset : offset, bytes) };
    },
  };
}

export const values = (array: ArrayLike<number> | null | undefined) =>
  array && Array.from(array, (value) => Math.round(value * 1000) / 1000 + 0);
