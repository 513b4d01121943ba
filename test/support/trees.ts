// Archives for the tests of the API's tree and of mounts.
import * as fs from 'node:fs';
import { join } from 'node:path';
import type { Entry } from '../../src/engine/archive/catalog/entry.js';
import { withArchive } from '../../src/engine/archive/open-archive.js';
import { existingDestination } from '../../src/engine/archive/writing/existing-destination.js';
import { framesOf, pack, type PackOptions } from '../../src/engine/index.js';
import { claimOf } from '../../src/engine/pipeline/commit/unfinished-job.js';
import { writingTo } from '../../src/engine/pipeline/commit/write-commit.js';
import { runJob } from '../../src/engine/pipeline/job.js';
import { diskStorage } from '../../src/engine/store/storage.js';
import { flipByte, scratchFolder, writeTree } from './files.js';
import { needs } from './platform.js';

/** Packs the files as the folder `lab`, once `prepare` has changed that. */
export async function packedLab(
  files: Record<string, Uint8Array | string>,
  options: PackOptions = {},
  prepare?: (source: string) => void,
) {
  const folder = scratchFolder();
  const [source, archive] = [writeTree(join(folder, 'lab'), files), join(folder, 'lab.cfa')];
  prepare?.(source);
  await pack([source], archive, { parity: 0, ...options });
  return { folder, source, archive };
}

/** Links of every kind, a name that is not UTF-8, and unusual modes and times. */
export function addOddities(source: string) {
  needs('any names');
  writeTree(source, { 'a/inner': 'inner', 'a.txt': 'beside', 'a b/empty': '', 'é\n"': 'quoted' });
  fs.writeFileSync(Buffer.from(`${source}/latin-\xe9`, 'latin1'), 'latin');
  fs.mkdirSync(join(source, 'hollow'), { mode: 0o751 });
  fs.symlinkSync('a', join(source, 'to-folder'));
  fs.symlinkSync('../a.txt', join(source, 'a/to-file'));
  fs.symlinkSync('nothing', join(source, 'dangling'));
  fs.linkSync(join(source, 'a.txt'), join(source, 'twin'));
  fs.chmodSync(join(source, 'a.txt'), 0o540);
  fs.utimesSync(join(source, 'a/inner'), 0, new Date(-1234567));
}

/** Appends a commit that lists copies of one entry under other paths, with no folders above them. */
export function appendCopies(
  archive: string,
  path: string,
  paths: string[],
  change = (_: Entry) => {},
) {
  return runJob({}, {}, (job) =>
    writingTo(existingDestination(diskStorage, archive, claimOf('protect')), job, (writing) =>
      withArchive(archive, {}, async (before) => {
        const model = structuredClone(before.catalog.find(path)!);
        change(model);
        const entries = paths.map((other) => ({ ...model, path: other }));
        await writing.begin(before).complete({ entries, parityPercent: 0 });
      }),
    ),
  );
}

export async function damageFrame(archive: string, path: string, index: number) {
  const { offset, frameBytes } = (await framesOf(archive, path))[index]!;
  flipByte(archive, offset + (frameBytes >> 1));
}

/** Damages both copies of the catalog's page that lists a path. */
export async function losePage(archive: string, path: string) {
  const offsets = await withArchive(archive, {}, ({ catalog }) =>
    catalog.commit.pageOffsets(catalog.commit.root.pages[catalog.pageOf(path)]!),
  );
  for (const offset of offsets) flipByte(archive, offset + 20);
}
