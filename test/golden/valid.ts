// The archives that both decoders must restore.
import { execFileSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import * as fs from 'node:fs';
import { join, relative, sep } from 'node:path';
import { gzipSync } from 'node:zlib';
import { add, pack, protect } from '../../src/engine/index.js';
import { AWKWARD_ARCHIVES } from './awkward.js';
import { TABLE_ARCHIVES } from './tables.js';
import { containers, deflaters } from './containers.js';
import { packing, write, type Recipe } from './packing.js';
import { READS } from './reads.js';
import { genomes, prose, gzips, plain, recordings, strain, volumes, words } from './samples.js';
import type { Samples } from './samples.js';
import { VOLUME_ARCHIVES } from './volume.js';
import { WAVEFORM_ARCHIVES } from './waveform.js';

/** What a folder holds, by path: a file's SHA-256, or a link's target. */
export function contentsOf(folder: string) {
  const found = fs
    .readdirSync(folder, { recursive: true, withFileTypes: true })
    .filter((entry) => !entry.isDirectory())
    .map((entry) => {
      const path = join(entry.parentPath, entry.name);
      const content = entry.isFile()
        ? createHash('sha256').update(fs.readFileSync(path)).digest('hex')
        : `-> ${fs.readlinkSync(path)}`;
      return [relative(folder, path).replaceAll(sep, '/'), content] as const;
    });
  return Object.fromEntries(found.sort());
}

async function severalCommits(folder: string, archive: string) {
  await packing(() => ({ files: { 'a.fa': strain(1), note: 'first' } }))(folder, archive);
  fs.symlinkSync('a.fa', join(folder, 'lab/link'));
  const second = write(folder, { files: { 'b.fa': strain(2), note: 'second' } });
  await add(archive, second, { replace: true, skipOwners: true });
  await protect(archive, 10);
  await add(archive, write(folder, { files: { 'later/c.fa': strain(3) } }), { skipOwners: true });
}

/** Journals start at 2 MiB of frames. These are stored as they are, but take git little room. */
function repetitive(): Samples {
  const names = ['a', 'b', 'c', 'd', 'sub/e', 'sub/f', 'sub/g', 'sub/h'];
  return { files: Object.fromEntries(names.map((name) => [name, Buffer.alloc(270_000, name)])) };
}

/** The archives from `store` to `commits` are of format 1, though today their recipes write format 2. */
export const VALID: Record<string, Recipe> = {
  store: packing(plain, { mode: 'store' }),
  zstd: packing(plain, { mode: 'zstd' }),
  'same-lane': packing(words, { mode: 'same-lane', chunkBytes: 65536 }),
  'high-first': packing(words, { mode: 'high-first', chunkBytes: 8192, banks: 'classic' }),
  residual: packing(words, { mode: 'residual', chunkBytes: 65536 }),
  waveform: packing(recordings, { mode: 'waveform' }),
  volume: packing(volumes, { mode: 'volume' }),
  grammar: packing(genomes, { mode: 'grammar' }),
  gzip: packing(gzips),
  parity: packing(plain, { parity: 5 }),

  async 'gzip-content'(folder, archive) {
    const content = 'Only the content of this file is kept.\n'.repeat(40);
    const zipped = () => ({ files: { 'note.txt.gz': gzipSync(content) } });
    await packing(zipped, { gzip: 'content' })(folder, archive);
    fs.rmSync(join(folder, 'lab/note.txt.gz'));
    write(folder, { files: { 'note.txt': content } });
  },

  commits: severalCommits,

  coding: packing(volumes),
  journals: packing(repetitive, { mode: 'store', parity: 0 }),
  'format-2-commits': severalCommits,

  deflaters: packing(deflaters),
  containers: packing(containers, { parity: 0 }),

  brotli: packing(() => ({ files: { 'notes.txt': prose(4000) } })),
  ...READS,
  ...AWKWARD_ARCHIVES,
  ...TABLE_ARCHIVES,
  ...WAVEFORM_ARCHIVES,
  ...VOLUME_ARCHIVES,

  async omissions(folder, archive) {
    const sources = write(folder, { files: { kept: 'kept', 'scratch.tmp': 'left out' } });
    execFileSync('mkfifo', [join(folder, 'lab/pipe')]);
    fs.symlinkSync('../elsewhere', join(folder, 'lab/outside'));
    fs.writeFileSync(join(folder, 'elsewhere'), 'never packed');
    await pack(sources, archive, { threads: 1, skipOwners: true, exclude: ['*.tmp'] });
    for (const path of ['lab/scratch.tmp', 'lab/pipe', 'elsewhere']) fs.rmSync(join(folder, path));
  },

  async 'late-changes'(folder, archive) {
    const before = { files: { log: 'as it was packed', 'sub/steady': 'steady' } };
    const onProgress = ({ stage = '' }) => {
      if (stage !== 'checking') return;
      for (const name of ['log', 'new']) fs.writeFileSync(join(folder, 'lab', name), 'too late');
    };
    await packing(() => before, { onProgress })(folder, archive);
    fs.rmSync(join(folder, 'lab/new'));
    write(folder, before);
  },

  async upgraded(folder, archive) {
    fs.copyFileSync(join(import.meta.dirname, 'valid/parity.cfa'), archive);
    const files = { ...plain().files, 'later/a.fa': strain(1) };
    await add(archive, write(folder, { files }), { threads: 1, skipOwners: true });
  },
};
