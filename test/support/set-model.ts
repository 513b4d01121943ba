// A lab whose files change at random, and a plain model of what each commit of its set must hold.
import { createHash } from 'node:crypto';
import * as fs from 'node:fs';
import { join, posix, sep } from 'node:path';
import { gunzipSync, gzipSync } from 'node:zlib';
import { CONTAINERS, HAS_WRITERS, containerFiles } from './containers.js';
import { noise, writeTree } from './files.js';
import { smallEdf } from './format-files.js';
import { mutated, randomBases, record } from './genomes.js';
import { scan } from './gzip-files.js';
import { fastq, sequencingRun } from './reads.js';
import { KIB } from './sets.js';

/** By path: a file's hash, a link's target or "folder", and the permissions. */
export type Holdings = Map<string, [what: string, mode: number]>;

export class Dice {
  private rolls = 0;
  constructor(private readonly seed: number) {}

  below(bound: number) {
    return noise(4, this.seed * 1e6 + this.rolls++).readUInt32LE() % bound;
  }

  pick<T>(choices: readonly T[]) {
    return choices[this.below(choices.length)]!;
  }
}

export function holdingsOf(folder: string, unwraps = false): Holdings {
  const found: Holdings = new Map();
  const visit = (path: string) => {
    const location = join(folder, path);
    const stats = fs.lstatSync(location);
    const mode = stats.mode & 0o777;
    if (stats.isSymbolicLink()) found.set(path, [`-> ${fs.readlinkSync(location)}`, 0]);
    else if (stats.isFile()) {
      const [stored, isWrapped] = [fs.readFileSync(location), unwraps && path.endsWith('.gz')];
      const hash = createHash('sha256').update(isWrapped ? gunzipSync(stored) : stored);
      found.set(isWrapped ? path.slice(0, -3) : path, [hash.digest('hex'), mode]);
    } else {
      found.set(path, ['folder', mode]);
      for (const name of fs.readdirSync(location))
        if (!name.endsWith('.tmp')) visit(`${path}/${name}`);
    }
  };
  if (fs.existsSync(join(folder, 'lab'))) visit('lab');
  return found;
}

/** What `add` makes of a commit, and the paths that it must refuse. */
export function afterAdding(before: Holdings, source: Holdings, replace: boolean) {
  const [holdings, refused, below] = [new Map(before), [] as string[], new Set<string>()];
  for (const [path, [what, mode]] of source) {
    const [was, oldMode = mode] = before.get(path) ?? [];
    const kept = replace ? mode : oldMode & (mode | 0o700);
    const isFile = (one: string) => /^[0-9a-f]{64}$/.test(one);
    if (below.has(posix.dirname(path))) below.add(path);
    else if (was === what) holdings.set(path, [what, kept]);
    else if (was === undefined || (replace && was !== 'folder')) holdings.set(path, [what, mode]);
    else {
      below.add(path);
      refused.push(path);
      if (isFile(was) && isFile(what)) holdings.set(path, [was, kept]);
    }
  }
  return { holdings, refused };
}

export const without = (holdings: Holdings, top: string): Holdings =>
  new Map([...holdings].filter(([path]) => !`${path}/`.startsWith(`${top}/`)));

type Kind = (seed: number, dice: Dice) => Record<string, Uint8Array | string>;

const KINDS: Kind[] = [
  (seed, dice) => ({ 'run.bin': noise(dice.below(55 * KIB), seed), empty: '' }),
  (seed, dice) => ({ 'big.bin': noise(50 * KIB + dice.below(100 * KIB), seed) }),
  (seed, dice) => ({ 'raw.packed': gzipSync(noise(dice.below(90 * KIB), seed)) }),
  () => ({ 'same.bin': noise(9 * KIB), 'eeg/rest.edf': smallEdf() }),
  (_, dice) => ({ 'ct/scan.nii.gz': gzipSync(scan(1 + dice.below(4))) }),
  (seed) => ({ 'isolate.fa': record('isolate', mutated(randomBases(30_000), seed)) }),
  (seed) => {
    const reads = sequencingRun({ pairs: 60, seed });
    const mates = (side: number) => gzipSync(fastq(reads.filter((_, at) => at % 2 === side)));
    return { 'run_R1.fastq.gz': mates(0), 'run_R2.fastq.gz': mates(1) };
  },
];

/** Containers from real writers, which take seconds to start. A gzip file in pieces would keep its name, so none is one. */
export function containerKinds(): Kind[] {
  if (!HAS_WRITERS) return [];
  const recipes = Object.entries({ ...CONTAINERS.volume, ...CONTAINERS.recording }).filter(
    ([name]) => !name.startsWith('tar.gz'),
  );
  const files = Object.entries(containerFiles(Object.fromEntries(recipes)));
  const container: Kind = (_, dice) => {
    const [name] = dice.pick(recipes);
    return Object.fromEntries(files.filter(([path]) => path.split(sep)[0] === name));
  };
  return [container, container, container];
}

/** Each subject's name is in its paths and its notes, and nowhere else. */
export class ChangingLab {
  readonly source: string;
  private count = 0;

  constructor(
    private readonly folder: string,
    private readonly dice: Dice,
    private readonly moreKinds: Kind[] = [],
  ) {
    this.source = writeTree(join(folder, 'lab'), { readme: 'text' });
  }

  addSubject() {
    const { dice } = this;
    const name = `${dice.pick(['a', 'm', 'z'])}-Patient-${++this.count}-x`;
    const kinds = [...KINDS, ...this.moreKinds];
    const files = [0, 1].map((at) => dice.pick(kinds)(2 * this.count + at, dice));
    const other = this.anyFile(/\.bin$/);
    const home = writeTree(
      join(this.source, name),
      Object.assign({ notes: `Notes on ${name}`, 'left.tmp': '' }, ...files),
    );
    if (dice.below(2)) fs.symlinkSync('.', join(home, 'here'));
    if (other && dice.below(2)) fs.linkSync(other, join(home, 'linked.bin'));
  }

  /** A gzip file that changes while it is read is kept as it is, under its own name. */
  change({ sparesGzip = false } = {}) {
    const { dice } = this;
    const [any, plain] = [
      this.anyFile(sparesGzip ? /(?<!\.gz)$/ : /./),
      this.anyFile(/(\.bin|notes|empty)$/),
    ];
    const wrapped = !sparesGzip && this.anyFile(/\.gz$/);
    dice.pick([
      () => wrapped && fs.writeFileSync(wrapped, gzipSync(`version ${dice.below(1e6)}`)),
      () => this.addSubject(),
      () => any && fs.chmodSync(any, dice.pick([0o600, 0o640, 0o644, 0o755])),
      () => any && fs.rmSync(any),
      () => plain && fs.appendFileSync(plain, noise(dice.below(30 * KIB), dice.below(1e6))),
      () => plain && fs.writeFileSync(plain, noise(fs.statSync(plain).size, dice.below(1e6))),
      () => plain && (fs.rmSync(plain), writeTree(plain, { inner: 'text' })),
    ])();
  }

  private anyFile(pattern: RegExp) {
    const files = [...holdingsOf(this.folder)]
      .filter(([path, [what]]) => what.length === 64 && pattern.test(path))
      .map(([path]) => join(this.folder, path));
    return files.length > 0 ? this.dice.pick(files) : undefined;
  }
}
