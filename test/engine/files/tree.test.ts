import * as fs from 'node:fs';
import { join } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { gzipSync } from 'node:zlib';
import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { BlockCache } from '../../../src/engine/files/tree/block-cache.js';
import { add, list, openTree, type Tree, type TreeOptions } from '../../../src/engine/index.js';
import { Pool } from '../../../src/engine/runtime/pool.js';
import { Random } from '../../../src/engine/samples/random.js';
import { bgzf } from '../../support/compressors.js';
import { CONTAINERS, HAS_WRITERS, containerFiles } from '../../support/containers.js';
import { noise, reproducible, writeTree } from '../../support/files.js';
import { smallEdf } from '../../support/format-files.js';
import { MIB, lineage } from '../../support/genomes.js';
import {
  addOddities,
  appendCopies,
  damageFrame,
  losePage,
  packedLab,
} from '../../support/trees.js';

async function opened(archive: string, options?: TreeOptions) {
  const tree = await openTree(archive, options);
  onTestFinished(() => tree.close());
  return tree;
}

const names = (tree: Tree, path?: string) => tree.list(path).map(({ name }) => name);
const text = async (bytes: Promise<Uint8Array>) => Buffer.from(await bytes).toString();

/** Ranges that are read at the same time, and then a stream of it all. */
async function expectExact(tree: Tree, path: string, bytes: Buffer) {
  const random = new Random(bytes.length);
  const reads = Array.from({ length: 12 }, async () => {
    const [at, length] = [random.below(bytes.length), 1 << random.below(21)];
    return bytes.subarray(at, at + length).equals(await tree.read(path, at, length));
  });
  expect(await Promise.all(reads), path).not.toContain(false);
  expect(bytes.equals(await buffer(tree.stream(path))), path).toBe(true);
}

/** The frames that threads have been asked to decode whole. */
function watchDecoding() {
  const run = vi.spyOn(Pool.prototype, 'run');
  onTestFinished(() => run.mockRestore());
  return () =>
    run.mock.calls
      .filter(([{ name }]) => name === 'decodeWhole')
      .map(([, input]) => (input as { frame: number }).frame);
}

describe('entries', () => {
  it('are listed by folder, and found through links', async () => {
    const { archive, source } = await packedLab({}, {}, addOddities);
    const tree = await opened(archive);
    expect(names(tree)).toEqual(['lab']);
    expect(names(tree, './lab/')).toEqual([
      'a',
      'a b',
      'a.txt',
      'dangling',
      'hollow',
      'latin-\udce9',
      'to-folder',
      'twin',
      'é\n"',
    ]);
    expect(names(tree, 'lab/to-folder')).toEqual(['inner', 'to-file']);
    expect(tree.list('lab/hollow')).toEqual([]);
    expect(tree.stat('lab/to-folder/to-file')).toMatchObject({
      path: 'lab/a.txt',
      type: 'file',
      size: 6,
      permissions: 0o540,
      modifiedNs: fs.statSync(join(source, 'a.txt'), { bigint: true }).mtimeNs,
    });
    expect(tree.lstat('lab/to-folder/to-file')).toMatchObject({ linkTarget: '../a.txt' });
    expect(['lab/dangling', 'lab/b', '../lab', 'lab/a.txt/b'].map(tree.stat, tree)).toEqual(
      Array(4).fill(null),
    );
    expect(await text(tree.read('lab/latin-\udce9'))).toBe('latin');
    expect(await text(tree.read('lab/twin', 4, 100))).toBe('de');
    expect(await text(tree.read('lab/twin', 100))).toBe('');
    expect(await text(buffer(tree.stream('lab/twin', { start: 1, end: 3 })))).toBe('es');
    expect(await text(buffer(tree.stream('lab/a b/empty')))).toBe('');

    await expect(tree.read('lab/dangling')).rejects.toThrow('is a link to nothing');
    await expect(tree.read('lab/a')).rejects.toThrow('is a folder');
    await expect(tree.read('lab/twin', -1)).rejects.toMatchObject({ kind: 'usage' });
    expect(() => tree.list('lab/twin')).toThrow('is not a folder');
    await tree.close();
    await expect(tree.read('lab/twin')).rejects.toThrow('has been closed');
  });

  it('include the folders that paths only imply, over many pages', async () => {
    const { archive } = await packedLab({ a: 'a' });
    const many = Array.from({ length: 3000 }, (_, index) => `${1000 + index}`);
    await appendCopies(archive, 'lab/a', ['x/y.z', ...many.map((name) => `x/y/${name}`), 'x/z/a']);
    const tree = await opened(archive);
    expect(names(tree)).toEqual(['lab', 'x']);
    expect(names(tree, 'x')).toEqual(['y', 'y.z', 'z']);
    expect(names(tree, 'x/y')).toEqual(many);
    expect(tree.stat('x/y')?.type).toBe('folder');
    expect(await text(tree.read('x/y/2345'))).toBe('a');
  });

  it('are those of the commit that is asked for', async () => {
    const { archive, source } = await packedLab({ a: 'old' });
    await add(archive, [writeTree(source, { a: 'newer', b: 'b' })], { replace: true });
    const [first, last] = [await opened(archive, { commit: 1 }), await opened(archive)];
    expect([names(first, 'lab'), await text(first.read('lab/a'))]).toEqual([['a'], 'old']);
    expect([names(last, 'lab'), await text(last.read('lab/a'))]).toEqual([['a', 'b'], 'newer']);
  });
});

describe('bytes', () => {
  it('are exact in plain, coded and gzipped files, in the least memory too', async () => {
    const genomes = lineage(3, 300_000).map((one) => Buffer.from(one));
    const table = Buffer.from(noise(1.25 * MIB).toString('hex'));
    const files = {
      plain: noise(17 * MIB),
      'a.edf': Buffer.from(smallEdf()),
      'first.fa': genomes[0]!,
      'second.fa.gz': bgzf(genomes[1]!),
      'third.fa.gz': gzipSync(genomes[2]!),
      'long.gz': gzipSync(Buffer.concat([table, table]), { level: 1 }),
    };
    const { archive } = await packedLab(files);
    expect((await list(archive)).entries.filter(({ gzip }) => gzip).length).toBe(3);
    for (const options of [{ threads: 3 }, { memory: 16 * MIB }]) {
      const tree = await opened(archive, options);
      const checks = Object.entries(files).map(([name, bytes]) =>
        expectExact(tree, `lab/${name}`, bytes),
      );
      await Promise.all(checks);
    }
  });

  it.skipIf(!HAS_WRITERS)('are exact in containers', async () => {
    const kinds = [
      'HDF5, a volume',
      'BigTIFF, deflated tiles',
      'tar.gz of a zip of deflated DICOM',
    ];
    const files = containerFiles(
      Object.fromEntries(kinds.map((kind) => [kind, CONTAINERS.volume[kind]!])),
    );
    const tree = await opened((await packedLab(files)).archive);
    for (const [name, bytes] of Object.entries(files))
      await expectExact(tree, `lab/${name}`, bytes);
  });

  it('of a gzip file that was kept by its content are that content', async () => {
    const content = 'abc'.repeat(999);
    const { archive } = await packedLab({ 'a.txt.gz': gzipSync(content) }, { gzip: 'content' });
    const tree = await opened(archive);
    expect(tree.list('lab')).toMatchObject([{ name: 'a.txt', size: 2997, contentOnly: true }]);
    expect(await text(tree.read('lab/a.txt'))).toBe(content);
    await expect(tree.read('lab/a.txt.gz')).rejects.toThrow('content only, which is lab/a.txt');
  });

  it('are decoded once, and ahead only of reads that follow each other', async () => {
    const files = { a: noise(16 * MIB), b: noise(9 * MIB, 1) };
    const tree = await opened((await packedLab(files, { mode: 'store' })).archive);
    const decoded = watchDecoding();
    await Promise.all([0, 3 * MIB, 6 * MIB].map((at) => tree.read('lab/a', at, 4096)));
    expect(decoded().length).toBe(1);
    for (let at = 0; at < 6 * MIB; at += MIB) await tree.read('lab/a', at, MIB);
    await vi.waitFor(() => expect(decoded().length).toBeGreaterThan(3), 10_000);
    await expectExact(tree, 'lab/b', files.b);
    expect(decoded()).toEqual([...new Set(decoded())]);
  });

  it('are cached up to a limit', async () => {
    const cache = new BlockCache(3 * MIB);
    const released: string[] = [];
    for (const key of 'abcade') {
      const block = { bytes: Buffer.from(key), cost: MIB, release: () => released.push(key) };
      await cache.use(
        key,
        async () => block,
        (bytes) => expect(String(bytes)).toBe(key),
      );
    }
    expect(released).toEqual(['b', 'c']);
  });
});

describe('damage', () => {
  const isDamage = { kind: 'damage' };

  it('to a frame fails the reads that touch it, and no others', async () => {
    const bytes = noise(17 * MIB);
    const { archive } = await packedLab({ a: bytes }, { mode: 'store' });
    await damageFrame(archive, 'lab/a', 1);
    const tree = await opened(archive);
    await expect(tree.read('lab/a', 9 * MIB, 1)).rejects.toThrow('lab/a is damaged in');
    await expect(buffer(tree.stream('lab/a'))).rejects.toMatchObject(isDamage);
    for (const at of [0, 17 * MIB - 9])
      expect(await tree.read('lab/a', at, 9)).toEqual(bytes.subarray(at, at + 9));
  });

  it('that only a SHA-256 shows keeps back the end of a whole file', async () => {
    const { archive } = await packedLab({ a: noise(1.5 * MIB) });
    await appendCopies(archive, 'lab/a', ['lab/b'], (entry) => {
      entry.content!.sha256 = '0'.repeat(64);
    });
    const tree = await opened(archive);
    await expect(tree.read('lab/b')).rejects.toThrow('SHA-256 does not match');
    const parts = tree.stream('lab/b')[Symbol.asyncIterator]();
    expect((await parts.next()).value.length).toBe(MIB);
    await expect(parts.next()).rejects.toMatchObject(isDamage);
  });

  it('to the catalog is never taken for a file that is absent', async () => {
    const paths = Array.from({ length: 2500 }, (_, index) => `lab/many/${1000 + index}`);
    const { archive } = await packedLab({ a: 'a' });
    await appendCopies(archive, 'lab/a', paths);
    await losePage(archive, 'lab/many/2200');
    const tree = await opened(archive);
    expect(() => tree.stat('lab/many/2200')).toThrow('has lost some entries');
    expect(() => tree.list('lab/many')).toThrow('has lost some entries');
    expect(names(tree, 'lab')).toEqual(['a', 'many']);
    expect(tree.stat('lab/b')).toBeNull();
    expect(await text(tree.read('lab/many/3499'))).toBe('a');
  });

  it('is what a read meets once another archive has been copied over this one', async () => {
    reproducible();
    const [one, other] = await Promise.all(
      [1, 2].map((seed) => packedLab({ a: noise(9999, seed) }, { mode: 'store' })),
    );
    const tree = await opened(one!.archive);
    expect(tree.stat('lab/a')?.size).toBe(9999);
    fs.writeFileSync(one!.archive, fs.readFileSync(other!.archive));
    await expect(tree.read('lab/a', 5, 5)).rejects.toMatchObject(isDamage);
  });
});
