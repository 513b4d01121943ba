// The sets that both decoders must restore, at each of their commits.
import { createHash } from 'node:crypto';
import * as fs from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { add, pack, protect, remove, type PackOptions } from '../../src/engine/index.js';
import { PASSPHRASE } from './encrypted.js';
import { write } from './packing.js';
import { strain } from './samples.js';
import { contentsOf } from './valid.js';

/** What a set must give at one commit. */
export interface SetState {
  contents: Record<string, string>;
  /** The files that only their owner may read. */
  closed: string[];
  omitted: string[];
}

type SetRecipe = (folder: string, set: string) => Promise<SetState[]>;

const noise = (seed: string, outputLength: number) =>
  createHash('shake256', { outputLength }).update(seed).digest();

function stateOf(folder: string, omitted: string[]): SetState {
  const files = Object.entries(contentsOf(folder)).filter(([path]) => !omitted.includes(path));
  const isClosed = (path: string) => (fs.statSync(join(folder, path)).mode & 0o077) === 0;
  return {
    contents: Object.fromEntries(files),
    closed: files.map(([path]) => path).filter(isClosed),
    omitted,
  };
}

function packedAndAdded(key: PackOptions = {}): SetRecipe {
  return async (folder, set) => {
    const options = { threads: 1, skipOwners: true, shareSize: 64 * 1024, ...key };
    const files = {
      'a/note': 'first',
      'a/consent': 'signed',
      'a/draft.tmp': 'taken later',
      'a/empty': '',
      'b/large.bin': noise('large', 80_000),
      'b/scratch.tmp': 'never taken',
      'c/one.fa': strain(1),
      'c/two.fa': strain(2),
      'c/table.csv.gz': gzipSync('1,2,3\n'.repeat(999)),
    };
    const sources = write(folder, { files });
    await pack(sources, set, { ...options, partSize: 64 * 1024, exclude: ['*.tmp'] });
    const first = stateOf(folder, ['lab/a/draft.tmp', 'lab/b/scratch.tmp']);

    write(folder, { files: { 'a/note': 'second', 'd/new': 'new' } });
    fs.chmodSync(join(folder, 'lab/a/consent'), 0o600);
    await add(set, sources, { ...options, replace: true, exclude: ['scratch.tmp'] });
    return [first, stateOf(folder, ['lab/b/scratch.tmp'])];
  };
}

/** More repair data makes a full part into several, and cuts its piece again. */
const rewritten: SetRecipe = async (folder, set) => {
  const states = await packedAndAdded()(folder, set);
  const removed = ['lab/a/note', 'lab/c/one.fa'];
  await protect(set, 20, { threads: 1 });
  await remove(set, removed, { threads: 1 });
  return states.map((state) => {
    const kept = Object.entries(state.contents).filter(([path]) => !removed.includes(path));
    return { ...state, contents: Object.fromEntries(kept) };
  });
};

export const SETS: Record<string, SetRecipe> = {
  plain: packedAndAdded(),
  encrypted: packedAndAdded({ passphrase: PASSPHRASE }),
  rewritten,
};
