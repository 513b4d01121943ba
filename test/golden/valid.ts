// The archives that both decoders must restore.
import { createHash } from 'node:crypto';
import * as fs from 'node:fs';
import { dirname, join, relative } from 'node:path';
import { gzipSync } from 'node:zlib';
import { add, pack, protect, type PackOptions } from '../../src/engine/index.js';
import { genomes, gzips, plain, recordings, strain, volumes, words } from './samples.js';
import type { Samples } from './samples.js';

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
      return [relative(folder, path), content] as const;
    });
  return Object.fromEntries(found.sort());
}

/** Builds an archive from `folder`/lab, and leaves there what the archive should restore. */
export type Recipe = (folder: string, archive: string) => Promise<unknown>;

/** Fixed times make the same archive each time. */
function write(folder: string, { files }: Samples) {
  const lab = join(folder, 'lab');
  for (const [name, bytes] of Object.entries(files)) {
    const path = join(lab, name);
    fs.mkdirSync(dirname(path), { recursive: true });
    fs.writeFileSync(path, bytes);
  }
  for (const name of ['.', ...fs.readdirSync(lab, { recursive: true, encoding: 'utf8' })]) {
    fs.lutimesSync(join(lab, name), 1e9, 1e9);
  }
  return [lab];
}

export function packing(make: () => Samples, options: PackOptions = {}): Recipe {
  return (folder, archive) => {
    const samples = make();
    const layouts = Object.entries(samples.layouts ?? {}).map(([name, as]) => [`lab/${name}`, as]);
    const layoutByPath = Object.fromEntries(layouts);
    return pack(write(folder, samples), archive, { threads: 1, layoutByPath, ...options });
  };
}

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

  async commits(folder, archive) {
    await packing(() => ({ files: { 'a.fa': strain(1), note: 'first' } }))(folder, archive);
    fs.symlinkSync('a.fa', join(folder, 'lab/link'));
    const second = write(folder, { files: { 'b.fa': strain(2), note: 'second' } });
    await add(archive, second, { replace: true });
    await protect(archive, 10);
    await add(archive, write(folder, { files: { 'later/c.fa': strain(3) } }));
  },
};
