// Makes an archive by a random series of jobs, and remembers what it should hold.
import * as fs from 'node:fs';
import { dirname, join } from 'node:path';
import { add, extract, pack, protect, remove, verify } from '../../src/engine/index.js';
import type { Random } from '../../src/engine/samples/random.js';

export const ONE_THREAD = { threads: 1 };
const FORMAT_1 = ['parity', 'commits', 'zstd'].map((name) =>
  join(import.meta.dirname, `../../test/golden/valid/${name}.cfa`),
);
const PERCENTAGES = [0, 0.5, 5, 5, 5, 5, 5, 20];
/** One archive in this many is large enough to have a running catalog. */
const LARGE_ODDS = 25;

export interface Subject {
  bytes: Buffer;
  /** The file as it was before its last commit, if that was appended. */
  earlier?: Buffer;
  /** Every version of each file, the latest last. */
  versions: Map<string, Buffer[]>;
  commit: number;
  survivesBytes: number;
  story: string;
}

export function pick<T>(random: Random, items: readonly T[]): T {
  return items[random.below(items.length)] as T;
}

export function noise(random: Random, length: number): Buffer {
  return Buffer.from(Uint8Array.from({ length }, () => random.below(256)));
}

export function filesIn(folder: string): Map<string, Buffer> {
  const found = fs.existsSync(folder)
    ? fs.readdirSync(folder, { recursive: true, withFileTypes: true })
    : [];
  const paths = found.filter((one) => one.isFile()).map((one) => join(one.parentPath, one.name));
  return new Map(paths.map((path) => [path.slice(folder.length + 1), fs.readFileSync(path)]));
}

function content(random: Random, mostBytes: number): Buffer {
  const length = Math.floor(mostBytes ** (0.3 + random.below(701) / 1000));
  return pick(random, [
    () => noise(random, length),
    () => noise(random, length),
    () => Buffer.from(Array.from({ length: length >> 3 }, () => random.below(999)).join(' ')),
    () => Buffer.alloc(length),
    // An archive within an archive has frames of its own, which must fool no search.
    () => fs.readFileSync(pick(random, FORMAT_1)),
  ])();
}

export async function randomSubject(random: Random, folder: string): Promise<Subject> {
  const [archive, source] = [join(folder, 'whole.cfa'), join(folder, 'source')];
  for (const path of [archive, source]) fs.rmSync(path, { recursive: true, force: true });
  const versions = new Map<string, Buffer[]>();
  const remember = (path: string, bytes: Buffer): void =>
    void versions.set(path, [...(versions.get(path) ?? []), bytes]);
  const write = (name: string, bytes: Buffer): void => {
    const path = join(source, 'study', name);
    fs.mkdirSync(dirname(path), { recursive: true });
    fs.writeFileSync(path, bytes);
    // The clock must not move a byte, or a seed would not give the same archive twice.
    for (const one of [path, dirname(path), join(source, 'study')]) fs.utimesSync(one, 1e9, 1e9);
    remember(`study/${name}`, bytes);
  };
  const freshSources = (large: boolean): string[] => {
    fs.rmSync(source, { recursive: true, force: true });
    const names = Array.from(
      { length: 1 + random.below(4) },
      () => `${pick(random, ['', 'sub/'])}${random.below(12)}`,
    );
    for (const name of new Set(names)) write(name, content(random, 120_000));
    for (let index = 0; large && index < 8; index++)
      write(`large-${index}`, noise(random, 270_000 + random.below(100_000)));
    return [join(source, 'study')];
  };

  const story: string[] = [];
  const isLarge = random.below(LARGE_ODDS) === 0;
  if (!isLarge && random.below(6) === 0) {
    fs.copyFileSync(pick(random, FORMAT_1), archive);
    for (const { number } of (await verify(archive, ONE_THREAD)).commits) {
      await extract(archive, source, { ...ONE_THREAD, commit: number });
      for (const [path, bytes] of filesIn(source)) remember(path, bytes);
      fs.rmSync(source, { recursive: true });
    }
    story.push('format 1');
  } else {
    const [parity, mode] = [pick(random, PERCENTAGES), pick(random, ['auto', 'store'] as const)];
    await pack(freshSources(isLarge), archive, { ...ONE_THREAD, parity, mode });
    story.push(`pack ${mode} at ${parity}%`);
  }

  let earlier: Buffer | undefined;
  for (let steps = random.below(5); steps > 0; steps--) {
    const before = fs.readFileSync(archive);
    const job = pick(random, ['add', 'add', 'add', 'remove', 'protect']);
    if (job === 'add') await add(archive, freshSources(false), { ...ONE_THREAD, replace: true });
    else if (job === 'protect') await protect(archive, pick(random, [2, 5, 10]), ONE_THREAD);
    else if (versions.size > 1) {
      const path = pick(random, [...versions.keys()]);
      await remove(archive, [path], ONE_THREAD);
      versions.delete(path);
      earlier = undefined;
    }
    if (job !== 'remove' && fs.statSync(archive).size > before.length) earlier = before;
    story.push(job);
  }
  const {
    commit,
    protection: { survivesBytes },
  } = await verify(archive, ONE_THREAD);
  return {
    bytes: fs.readFileSync(archive),
    earlier,
    versions,
    commit,
    survivesBytes,
    story: story.join(', '),
  };
}
