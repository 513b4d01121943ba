import * as fs from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { add, list, remove } from '../../src/engine/index.js';
import { contentsOf } from '../golden/valid.js';
import { noise, overwrite, scratchFolder, snapshot, writeTree } from '../support/files.js';
import { keyPair } from '../support/keys.js';
import { KIB, packedSet, partsIn, subjects } from '../support/sets.js';
import { received, receiver } from './decoders.js';

const LARGE = noise(300 * KIB, 99);
const REPLACE = { replace: true, threads: 1 };

async function lab(files: Parameters<typeof packedSet>[0] = subjects(4), options = {}) {
  const made = await packedSet(files, { threads: 1, ...options });
  const { entries } = await list(made.set, options);
  const partsOf = (path: string) => entries.find((entry) => entry.path === path)!.parts;
  return { ...made, partsOf, index: join(made.set, 'index.cfi') };
}

const noteIn = (target: string) => fs.readFileSync(join(target, 'lab/note'), 'utf8');

describe('the receiver, on a set', () => {
  it('joins pieces, and says of a part alone what its piece is', async () => {
    const { set, source, index, partsOf } = await lab({ 'é/large': LARGE, note: 'a' });
    const whole = await received(index);
    expect([whole.status, whole.problems]).toEqual([0, '']);
    expect(contentsOf(join(whole.target, 'lab'))).toEqual(contentsOf(source));

    let offset = 0;
    for (const [at, name] of partsOf('lab/é/large').entries()) {
      const piece = `lab/é/large.piece-0000${at + 1}`;
      const { status, target, problems } = await received(join(set, name));
      const bytes = fs.readFileSync(join(target, piece));
      const line = `Piece: ${piece}: ${bytes.length} of the ${LARGE.length} bytes of lab/é/large, from byte ${offset}`;
      expect([status, problems]).toEqual([0, line]);
      expect(receiver('list', join(set, name)).problems).toEqual([line]);
      expect(bytes.equals(LARGE.subarray(offset, (offset += bytes.length)))).toBe(true);
    }
    expect(offset).toBe(LARGE.length);
  });

  it('needs only the parts of a selection, and names all that are absent', async () => {
    const { set, partsOf } = await lab({ ...subjects(2), z: LARGE });
    const listing = receiver('list', set).out;
    const away = partsOf('lab/z').filter((name) => name !== partsOf('lab/sub-10/run-0.bin')[0]);
    for (const name of away) fs.rmSync(join(set, name));
    const absent = away.map((name) => `Absent part: ${name}`);
    expect(receiver('list', set)).toEqual({ status: 0, out: listing, problems: absent });
    expect(await received(set, 'lab/sub-10')).toMatchObject({ status: 0, problems: '' });
    const { status, problems } = await received(set, '--include', 'z');
    expect(status).toBe(1);
    expect(problems.split('\n')).toEqual([
      ...absent,
      `Not restored: lab/z: its part ${away[0]} is not here`,
    ]);
  });

  it('loses only the files of a foreign part, or of no archive at all', async () => {
    const { set, source, partsOf } = await lab();
    const [name] = partsOf('lab/sub-13/run-0.bin') as [string];
    const others = Object.entries(contentsOf(source)).filter(
      ([path]) => partsOf(`lab/${path}`)[0] !== name,
    );
    const foreign = (await lab()).set;
    for (const bytes of [fs.readFileSync(join(foreign, partsIn(foreign)[1]!)), noise(999)]) {
      fs.writeFileSync(join(set, name), bytes);
      const { status, target, problems } = await received(set);
      expect([status, problems]).toEqual([1, expect.stringContaining(`${name} cannot be used`)]);
      expect(contentsOf(join(target, 'lab'))).toEqual(Object.fromEntries(others));
    }
  });

  it('knows a part that has lost its end by its first frame', async () => {
    const { set } = await lab(
      { a: noise(1200 * KIB), b: noise(1200 * KIB, 1), c: noise(1200 * KIB, 2) },
      { partSize: 8192 * KIB, mode: 'store' },
    );
    fs.truncateSync(join(set, partsIn(set)[0]!), 1300 * KIB);
    const { status, target } = await received(set);
    expect([status, fs.readdirSync(join(target, 'lab'))]).toEqual([1, ['a']]);
  });

  it('turns to the parts where an encrypted index is cut or overwritten', async () => {
    const { file, key, recipient } = await keyPair(scratchFolder());
    const { set, source, index } = await lab({ note: '1' }, { ...key, recipients: [recipient] });
    const firstEnd = fs.statSync(index).size;
    await add(set, [writeTree(source, { note: '2' })], { ...key, ...REPLACE });
    expect((await received(set)).problems).toMatch(/^Cannot read .*it is encrypted: give/);
    fs.truncateSync(index, firstEnd);
    expect(noteIn((await received(set, '--identity', file)).target)).toBe('2');
    overwrite(index, 0, Buffer.alloc(firstEnd));
    expect(noteIn((await received(set, '--identity', file)).target)).toBe('2');
  });
});

describe('the receiver, on a set without its index', () => {
  it('says that a part is missing, and keeps the permissions of its folders', async () => {
    const { set, source, index, partsOf } = await lab({ ...subjects(4), z: LARGE });
    for (const path of [index, join(set, partsIn(set)[0]!), join(set, partsOf('lab/z').at(-1)!)])
      fs.rmSync(path);
    const { target, problems } = await received(set);
    expect(problems).toContain('some parts of commit 1 are missing');
    expect(problems).toContain('the pieces of lab/z do not make it whole');
    expect(fs.readdirSync(join(target, 'lab'))).toEqual(['sub-12', 'sub-13']);
    expect(fs.statSync(join(target, 'lab')).mode).toBe(fs.statSync(source).mode);
  });

  it('passes over a foreign part, and over a job that the set did not go on from', async () => {
    const { set, source, index } = await lab({ note: '1' });
    const fork = join(scratchFolder(), 'fork.cfs');
    fs.cpSync(set, fork, { recursive: true });
    await add(fork, [writeTree(source, { note: 'forked' })], REPLACE);
    await add(set, [writeTree(source, { note: '2' })], REPLACE);
    await add(set, [writeTree(source, { more: '3' })], REPLACE);
    const [, second] = partsIn(set) as [string, string];
    const strays = [fork, (await lab({ foreign: '' })).set].map((folder) => {
      const name = partsIn(folder).at(-1)!;
      fs.copyFileSync(join(folder, name), join(set, name));
      return name;
    });
    const withIndex = await received(set);
    expect(withIndex.status).toBe(0);
    fs.rmSync(index);
    const { target, problems } = await received(set);
    expect(noteIn(target)).toBe('2');
    expect(snapshot(join(target, 'lab'))).toEqual(snapshot(join(withIndex.target, 'lab')));
    for (const name of strays) {
      expect(withIndex.problems).toContain(`Not in the index: ${name}`);
      expect(problems).toContain(`${name} is foreign or outdated`);
    }

    const away = scratchFolder();
    fs.renameSync(join(set, second), join(away, second));
    const gap = await received(set);
    expect(gap.problems).toContain('a job before commit 3 are missing');
    expect(noteIn(gap.target)).toBe('1');
    fs.copyFileSync(join(away, second), join(set, second));
    fs.rmSync(join(set, partsIn(set).at(-1)!));
    expect((await received(set)).problems).toContain('nothing says whether');
  });

  it('does not bring back what was removed, from an outdated part', async () => {
    const { set, index } = await lab({ note: '1', secret: '2' });
    const [name] = partsIn(set) as [string];
    const outdated = fs.readFileSync(join(set, name));
    await remove(set, ['lab/secret'], { threads: 1 });
    fs.writeFileSync(join(set, name), outdated);
    fs.rmSync(index);
    const { target, problems } = await received(set);
    expect(problems).toContain(`${name} is foreign or outdated`);
    expect(fs.readdirSync(join(target, 'lab'))).toEqual(['note']);
  });

  it('refuses a folder that is no set', () => {
    expect(receiver('list', scratchFolder()).problems.join()).toContain('no index and no part');
  });
});
