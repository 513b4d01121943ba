import { spawn } from 'node:child_process';
import { once } from 'node:events';
import * as fs from 'node:fs';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { auditArchive } from '../../../src/engine/archive/audit.js';
import { sha256 } from '../../../src/engine/base/bytes.js';
import { encodeBlock } from '../../../src/engine/codecs/select.js';
import { add, pack, remove, verify, withArchive } from '../../../src/engine/index.js';
import { BLOCK_BYTES, BYTES } from '../../../src/engine/layout/shape.js';
import { checkedFrame, type EncodeRequest } from '../../../src/engine/pipeline/pack/check-block.js';
import { Pool } from '../../../src/engine/runtime/pool.js';
import { diskStorage, type Storage } from '../../../src/engine/store/storage.js';
import { CLI } from '../../support/cli.js';
import { flipByte, noise, overwrite, scratchFolder, writeTree } from '../../support/files.js';
import { needs } from '../../support/platform.js';
import { systemError, watchedStorage } from '../../support/storage.js';

/** The files of an archive that is whole in every byte. */
function wholeFiles(path: string) {
  return withArchive(path, {}, async (archive) => {
    expect([...archive.damage, ...(await auditArchive(archive, () => undefined))]).toEqual([]);
    return [...archive.catalog.entries()].flatMap(({ path, content }) => {
      if (!content) return [];
      expect(sha256(archive.source(content.extents).read(0, content.size)).toString('hex')).toBe(
        content.sha256,
      );
      return [path];
    });
  });
}

async function site(fileBytes = 1_100_000) {
  const folder = scratchFolder();
  const old = writeTree(join(folder, 'old'), { a: 'a', b: 'b' });
  const fresh = writeTree(join(folder, 'new'), { c: noise(fileBytes, 1), d: noise(fileBytes, 2) });
  const archive = join(writeTree(join(folder, 'store'), {}), 'a.cfa');
  await pack([old], archive);
  const original = fs.readFileSync(archive);
  const reset = () => {
    fs.rmSync(join(folder, 'store'), { recursive: true });
    writeTree(join(folder, 'store'), { 'a.cfa': original });
  };
  return { folder, fresh, archive, reset };
}

type Site = Awaited<ReturnType<typeof site>>;
const OLD = ['old/a', 'old/b'];
const NEW = ['new/c', 'new/d'];
const JOBS = [
  {
    name: 'pack',
    after: NEW,
    run: (at: Site, storage: Storage) =>
      pack([at.fresh], at.archive, { storage, force: true, threads: 1 }),
  },
  {
    name: 'add',
    after: [...NEW, ...OLD],
    run: (at: Site, storage: Storage) => add(at.archive, [at.fresh], { storage, threads: 1 }),
  },
  {
    name: 'remove',
    after: ['old/b'],
    run: (at: Site, storage: Storage) => remove(at.archive, ['old/a'], { storage, threads: 1 }),
  },
];

describe.each(JOBS)('$name', ({ run, after }) => {
  it('leaves a whole commit when any write, sync or rename fails', async () => {
    const at = await site();
    let calls = 0;
    await run(
      at,
      watchedStorage(() => calls++),
    );
    expect(calls).toBeGreaterThan(8);
    for (let failing = 1; failing <= calls; failing++) {
      at.reset();
      let call = 0;
      const storage = watchedStorage((_, tear) => {
        if (++call !== failing) return;
        tear();
        throw systemError('ENOSPC');
      });
      const error = await run(at, storage).catch((thrown) => thrown);
      expect(error.message, `call ${failing}`).toMatch(/no space left on device/);
      expect([OLD, after]).toContainEqual(await wholeFiles(at.archive));
      const left = fs.readdirSync(join(at.folder, 'store')).filter((name) => name !== 'a.cfa');
      expect(left).toEqual(error.message.includes('a.cfa.partial') ? ['a.cfa.partial'] : []);
    }
  });

  it('leaves a whole commit if it dies before any write, sync or rename', async () => {
    const at = await site();
    const moments: Buffer[] = [];
    const storage = watchedStorage((_, tear) => {
      moments.push(fs.readFileSync(at.archive));
      tear();
      moments.push(fs.readFileSync(at.archive));
    });
    await run(at, storage);
    expect(await wholeFiles(at.archive)).toEqual(after);
    for (const moment of moments) {
      fs.writeFileSync(at.archive, moment);
      expect([OLD, after]).toContainEqual(await wholeFiles(at.archive));
    }
  });
});

describe('a killed job', () => {
  it.each(['pack', 'add', 'remove'])(
    'of %s leaves the last commit, and no lock in the way',
    async (command) => {
      const at = await site(3 * BLOCK_BYTES);
      if (command === 'remove') await add(at.archive, [at.fresh]);
      const args = {
        pack: [at.fresh, '-o', at.archive, '--force'],
        add: [at.archive, at.fresh],
        remove: [at.archive, 'old/a'],
      }[command]!;
      const growing = command === 'add' ? at.archive : `${at.archive}.partial`;
      const child = spawn(process.execPath, [CLI, command, ...args, '--threads', '1']);
      const exited = once(child, 'exit');
      while (
        child.exitCode === null &&
        (fs.statSync(growing, { throwIfNoEntry: false })?.size ?? 0) < BLOCK_BYTES
      )
        await setTimeout(1);
      child.kill('SIGKILL');
      await exited;

      const { after } = JOBS.find(({ name }) => name === command)!;
      const states =
        command === 'remove'
          ? [
              [...NEW, ...OLD],
              [...NEW, ...after],
            ]
          : [OLD, after];
      expect(states).toContainEqual(await wholeFiles(at.archive));
      await pack([at.fresh], at.archive, { force: true, resume: true });
      expect(await wholeFiles(at.archive)).toEqual(NEW);
    },
  );
});

describe('--resume', () => {
  it.each(['pack', 'add'])(
    'of %s keeps the saved frames that still match their sources',
    async (command) => {
      const at = await site();
      writeTree(at.fresh, { e: noise(1_100_000, 3), f: noise(1_100_000, 4) });
      const run = (options: object) =>
        command === 'pack'
          ? pack([at.fresh], at.archive, { ...options, force: true })
          : add(at.archive, [at.fresh], options);
      const failingSync = watchedStorage((call) => {
        if (call === 'sync') throw systemError('EIO');
      });
      await expect(run({ storage: failingSync })).rejects.toThrow('--resume continues');

      flipByte(join(at.fresh, 'd'), 5);
      const written = command === 'pack' ? `${at.archive}.partial` : at.archive;
      flipByte(written, fs.readFileSync(written).indexOf(noise(64, 3)));
      const { entries } = await run({ resume: true });
      expect(
        entries.filter(({ reason }) => reason?.includes('interrupted')).map(({ path }) => path),
      ).toEqual(['new/c']);
      expect((await verify(at.archive, { against: [at.fresh] })).ok).toBe(true);
    },
  );
});

describe('a job', () => {
  it('refuses a second writer, while a reader sees the last commit', async () => {
    const at = await site();
    let release = () => {};
    const held = new Promise<void>((resolve) => (release = resolve));
    let reached = () => {};
    const waiting = new Promise<void>((resolve) => (reached = resolve));
    const storage = {
      ...diskStorage,
      open: (path: string) => ({ ...diskStorage.open(path), sync: () => (reached(), held) }),
    };
    const first = add(at.archive, [at.fresh], { storage });
    await waiting;
    for (const { run } of JOBS)
      await expect(run(at, diskStorage)).rejects.toThrow('Another job is writing');
    expect(await wholeFiles(at.archive)).toEqual(OLD);
    release();
    await first;
  });

  it('works on a drive that refuses sync and hard links, and says so', async () => {
    const at = await site(10);
    const storage = watchedStorage((call) => {
      if (['sync', 'syncFolder', 'link'].includes(call)) throw systemError('ENOTSUP');
    });
    const { warnings } = await pack([at.fresh], `${at.archive}2`, { storage });
    expect(warnings).toHaveLength(3);
    expect(await wholeFiles(`${at.archive}2`)).toEqual(NEW);
  });

  it('notices a drive that stores other bytes than it was given', async () => {
    const at = await site();
    const storage = watchedStorage(
      (call) => call === 'sync' && overwrite(`${at.archive}.partial`, 5000, Buffer.from('oops')),
    );
    await expect(pack([at.fresh], at.archive, { storage, force: true })).rejects.toThrow(
      'did not read back',
    );
    expect(await wholeFiles(at.archive)).toEqual(OLD);
  });

  it('does not replace a file that took the name meanwhile', async () => {
    const at = await site(10);
    const path = `${at.archive}2`;
    const storage = watchedStorage((call) => call === 'sync' && fs.writeFileSync(path, 'theirs'));
    await expect(pack([at.fresh], path, { storage })).rejects.toThrow('already exists');
    expect(fs.readFileSync(path, 'utf8')).toBe('theirs');
  });

  it('packs a file as it is after a change, and reports one that vanishes or changes later', async () => {
    const at = await site(10);
    writeTree(at.fresh, { e: 'e' });
    const onProgress = ({ stage = '' }) => {
      if (stage === 'packing' && fs.existsSync(join(at.fresh, 'd'))) {
        fs.appendFileSync(join(at.fresh, 'c'), 'longer');
        fs.rmSync(join(at.fresh, 'd'));
      }
      if (stage === 'checking') fs.appendFileSync(join(at.fresh, 'e'), 'late');
    };
    const report = await pack([at.fresh], at.archive, { force: true, onProgress });
    expect(report.entries.map(({ originalBytes }) => originalBytes)).toEqual([0, 16, 1]);
    expect(report.omitted).toEqual([
      { path: 'new/d', reason: 'it cannot be read: no such file or directory', missing: true },
      { path: 'new/e', reason: 'it changed after it was packed', missing: true },
    ]);
  });

  it.each(['pack', 'add'])('%s reports what appears or changes while it runs', async (name) => {
    needs('links');
    const folder = scratchFolder();
    const source = writeTree(join(folder, 's'), { old: 'old', 'sub/a': 'a' });
    const archive = join(source, 'a.cfa');
    fs.symlinkSync('old', join(source, 'link'));
    if (name === 'add') await pack([source], archive);
    writeTree(source, { new: 'new' });
    const onProgress = ({ stage = '' }) => {
      if (stage !== 'checking') return;
      writeTree(source, { old: 'later', 'sub/late': '', 'late/b': '', 'late.tmp': '' });
      fs.rmSync(join(source, 'link'));
      fs.symlinkSync('new', join(source, 'link'));
    };
    const options = { onProgress, exclude: ['*.tmp'] };
    const { omitted } = await (name === 'add'
      ? add(archive, [source], options)
      : pack([source], archive, options));
    expect(omitted.filter(({ missing }) => missing)).toMatchObject([
      { path: 's/late', reason: 'it appeared while the job ran' },
      { path: 's/link', reason: 'it changed after it was packed' },
      { path: 's/old', reason: 'it changed after it was packed' },
      { path: 's/sub/late', reason: 'it appeared while the job ran' },
    ]);
  });

  it("leaves alone a user's file that has its working name", async () => {
    const at = await site(10);
    fs.writeFileSync(`${at.archive}.partial`, 'theirs');
    await expect(pack([at.fresh], at.archive, { force: true })).rejects.toThrow('is in the way');
    await expect(remove(at.archive, [OLD[0]!])).rejects.toThrow('is in the way');
    expect(fs.readFileSync(`${at.archive}.partial`, 'utf8')).toBe('theirs');
  });

  it('gives up on a file that keeps changing, and packs the rest', async () => {
    const at = await site(10);
    writeTree(at.fresh, { c: noise(8 * BLOCK_BYTES) });
    const timer = setInterval(() => fs.appendFileSync(join(at.fresh, 'c'), 'x'), 1);
    const report = await pack([at.fresh], at.archive, {
      force: true,
      threads: 1,
      mode: 'store',
    }).finally(() => clearInterval(timer));
    expect(report.omitted).toMatchObject([
      { path: 'new/c', reason: 'it kept changing while it was read' },
    ]);
    expect(await wholeFiles(at.archive)).toEqual(['new/d']);
  });
});

describe('memory that corrupts data', () => {
  it.each([0, 503, 1002])('stops the job, at byte %i of a waiting block', async (offset) => {
    const folder = scratchFolder();
    const source = writeTree(join(folder, 's'), { a: noise(1003) });
    const run = Pool.prototype.run;
    const faulty = vi.spyOn(Pool.prototype, 'run');
    onTestFinished(() => faulty.mockRestore());
    faulty.mockImplementation(function (this: Pool, task, input) {
      if (task.name === 'encodeBlock') (input as EncodeRequest).block.bytes[offset]! ^= 0x80;
      return run.call(this, task, input);
    });
    await expect(pack([source], join(folder, 'a.cfa'))).rejects.toThrow('memory may be faulty');
    expect(fs.readdirSync(folder)).toEqual(['s']);
  });
});

describe('an encoder that corrupts data', () => {
  const block = { bytes: noise(1000), shape: BYTES, cuts: [1000] };
  const corrupting =
    (modes: string[]): typeof encodeBlock =>
    (source, mode, options) =>
      encodeBlock(
        modes.includes(mode)
          ? { ...source, bytes: Buffer.from(source.bytes).fill(7, 500, 501) }
          : source,
        mode,
        options,
      );

  it('is caught, and a plain codec takes over loudly', () => {
    const checked = checkedFrame(block, 'gpx', {}, corrupting(['gpx']));
    expect(checked.mode).toBe('store');
    expect(checked.warnings).toEqual([expect.stringContaining('gpx mode FAILED its check')]);
  });

  it('stops the job if no codec can be trusted', () => {
    expect(() => checkedFrame(block, 'gpx', {}, corrupting(['gpx', 'zstd', 'store']))).toThrow(
      'memory may be faulty',
    );
  });
});
