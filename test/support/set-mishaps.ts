// What befalls the folder of a set in a lab, and a way to tell which data is still in it.
import { createHash } from 'node:crypto';
import * as fs from 'node:fs';
import { join } from 'node:path';
import { withArchive } from '../../src/engine/archive/open-archive.js';
import type { KeyOptions } from '../../src/engine/index.js';
import { flipByte, noise, overwrite, writeTree } from './files.js';
import type { Dice } from './set-model.js';
import { partsIn } from './sets.js';

const INDEX = 'index.cfi';
const MARK_EVERY = 10_000;

/** A folder's files at one moment. */
export type Picture = Record<string, Buffer>;

export const hashOf = (bytes: Uint8Array) => createHash('sha256').update(bytes).digest('hex');

export function pictureOf(folder: string): Picture {
  const names = fs.existsSync(folder) ? fs.readdirSync(folder, { recursive: true }) : [];
  const files = names.map(String).filter((name) => fs.statSync(join(folder, name)).isFile());
  return Object.fromEntries(files.map((name) => [name, fs.readFileSync(join(folder, name))]));
}

export function putBack(folder: string, picture: Picture) {
  fs.rmSync(folder, { recursive: true, force: true });
  if (Object.keys(picture).length > 0) writeTree(folder, picture);
}

/** Noise with marks of its version all along. Each is there twice, so that no cut ruins it. */
export function markedFile(version: number, length: number) {
  const bytes = noise(length, version);
  for (let at = 0; at < length; at += MARK_EVERY)
    bytes.write(`<mark ${version} ${at}>`.repeat(2), at);
  return bytes;
}

export const marksIn = (bytes: Uint8Array) =>
  Buffer.from(bytes)
    .toString('latin1')
    .match(/<mark \d+ \d+>/g) ?? [];

const marksByHash = new Map<string, string[]>();

/** The marks that can be had from any file in the folder, without asking its index. */
export async function marksInFolder(folder: string, key: KeyOptions, withDrafts = false) {
  const found = new Set<string>();
  for (const [name, bytes] of Object.entries(pictureOf(folder))) {
    if (name.startsWith('unfinished') && !withDrafts) continue;
    const hash = hashOf(bytes);
    if (!marksByHash.has(hash)) marksByHash.set(hash, await marksInPart(join(folder, name), key));
    for (const mark of marksByHash.get(hash)!) found.add(mark);
  }
  return found;
}

async function marksInPart(path: string, key: KeyOptions) {
  const marks: string[] = [];
  const read = (keys: KeyOptions) =>
    withArchive(path, keys, ({ last, frames }) => {
      for (const [number] of last.commit.dataFrames())
        marks.push(...marksIn(frames.decode(number)));
    });
  await read(key)
    .catch(() => read({}))
    .catch(() => undefined);
  return marks;
}

export class Mishaps {
  /** The folder as it was at some moments of each job, and at its end. */
  readonly past: Picture[][] = [];
  /** Files that are elsewhere, and may be brought here. */
  away: Picture = {};

  constructor(
    private readonly set: string,
    private readonly dice: Dice,
  ) {}

  private get index() {
    return join(this.set, INDEX);
  }

  /** The latest is the likeliest. */
  private recent<T>(all: T[]) {
    return all.at(-1 - Math.min(this.dice.below(all.length), this.dice.below(all.length)));
  }

  private spoil(path: string) {
    if (!fs.existsSync(path)) return 'nothing';
    const { size } = fs.statSync(path);
    const at = this.dice.below(size || 1);
    const how = this.dice.pick(['flipped', 'cut', 'zeroed'] as const);
    if (how === 'flipped' && size > 0) flipByte(path, at);
    else if (how === 'cut') fs.truncateSync(path, at);
    else overwrite(path, at >> 1, Buffer.alloc(size >> 1));
    return `${how} at ${at} of ${size}`;
  }

  indexLost() {
    fs.rmSync(this.index, { force: true });
  }

  indexDamaged() {
    return this.spoil(this.index);
  }

  indexOlder() {
    const older = this.recent(this.past.slice(0, -1))?.at(-1)?.[INDEX];
    if (older) fs.writeFileSync(this.index, older);
  }

  partAway() {
    const name = this.recent(partsIn(this.set));
    if (!name) return;
    this.away[name] = fs.readFileSync(join(this.set, name));
    fs.rmSync(join(this.set, name));
    return name;
  }

  partDamaged() {
    const name = this.recent(partsIn(this.set));
    return name && `${name} ${this.spoil(join(this.set, name))}`;
  }

  partRenamed() {
    const name = this.recent(partsIn(this.set));
    if (!name) return;
    const other = this.dice.pick([`${name}.bak`, `copy of ${name}`, name.replace('.', ' (1).')]);
    fs.renameSync(join(this.set, name), join(this.set, other));
    return other;
  }

  /** A backup that read the parts, the index and the job's folder at different moments of the last job. */
  tornBackup() {
    const moments = [...(this.past.at(-2)?.slice(-1) ?? []), ...this.past.at(-1)!];
    const kinds = [/^\d/, /^index/, /^unfinished/];
    const any = () => this.dice.below(moments.length);
    const chosen = this.dice.below(2) ? kinds.map(any) : [moments.length - 1, 0, any()];
    const files = kinds.flatMap((kind, at) =>
      Object.entries(moments[chosen[at]!]!).filter(([name]) => kind.test(name)),
    );
    putBack(this.set, Object.fromEntries(files));
    fs.mkdirSync(this.set, { recursive: true });
    return chosen.join();
  }

  /** A backup that never deletes, and has run at some of the moments so far. */
  hoardingBackup() {
    const runs = this.past.flat().filter(() => this.dice.below(2));
    putBack(this.set, Object.assign({}, ...runs, pictureOf(this.set)));
  }

  /** No mishap, but the end of one. */
  bringBack() {
    writeTree(this.set, this.away);
    this.away = {};
  }
}
