// Random histories of a set, held against a plain model. COLDFRAME_SET_SEEDS=FIRST-LAST runs those of these seeds.
import * as fs from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import * as engine from '../../../src/engine/index.js';
import type { Storage } from '../../../src/engine/store/storage.js';
import { unlockAndReceive } from '../../../src/receiver/receive.js';
import { expectSoundSet, textOfSet } from '../../support/changed-sets.js';
import { flipByte, scratchFolder } from '../../support/files.js';
import { keyPair } from '../../support/keys.js';
import { CAN_MOUNT } from '../../support/mounts.js';
import { needs } from '../../support/platform.js';
import {
  ChangingLab,
  Dice,
  afterAdding,
  containerKinds,
  holdingsOf,
  without,
  type Holdings,
} from '../../support/set-model.js';
import { KIB, partsIn } from '../../support/sets.js';
import { systemError, watchedStorage } from '../../support/storage.js';

const ASKED = process.env.COLDFRAME_SET_SEEDS?.split('-').map(Number);
const [FIRST = 1, LAST = FIRST] = ASKED ?? [];
const LONG_STEPS = 10;
const MORE_KINDS = ASKED ? containerKinds() : [];

function replaceFolder(to: string, from: string) {
  fs.rmSync(to, { recursive: true, force: true });
  fs.cpSync(from, to, { recursive: true });
}

class History {
  readonly log: string[] = [];
  private readonly folder = fs.realpathSync(scratchFolder());
  private readonly home = scratchFolder();
  private readonly set = join(this.home, 'lab.cfs');
  /** Every part that the set has ever had, as a store to which nothing but copies go would. */
  private readonly store = scratchFolder();
  private readonly lab: ChangingLab;
  private readonly gzip: 'content' | undefined;
  private readonly erased: string[] = [];
  private commits: Holdings[] = [];
  private holder?: Awaited<ReturnType<typeof keyPair>>;
  private parity = 5;

  constructor(private readonly dice: Dice) {
    this.lab = new ChangingLab(this.folder, dice, MORE_KINDS);
    this.gzip = dice.pick([undefined, 'content'] as const);
  }

  private get key() {
    return this.holder?.key ?? { threads: 1 };
  }

  private get packing() {
    return { ...this.key, gzip: this.gzip, exclude: ['*.tmp'] };
  }

  private get last(): Holdings {
    return this.commits.at(-1) ?? new Map();
  }

  async pack() {
    const { dice, lab, set } = this;
    for (let count = 0; count < 3; count++) lab.addSubject();
    if (dice.below(2)) this.holder = await keyPair(this.folder);
    const options = {
      ...{ ...this.packing, identityFiles: undefined, partSize: 64 * KIB },
      shareSize: dice.pick([64, 256]) * KIB,
      recipients: this.holder && [this.holder.recipient],
    };
    const isCut = await this.interrupted((storage) =>
      engine.pack([lab.source], set, { ...options, storage }),
    );
    if (isCut) await engine.pack([lab.source], set, { ...options, ...this.key, resume: true });
    this.commits = [holdingsOf(this.folder, !!this.gzip)];
  }

  async add() {
    const { dice, lab, set } = this;
    for (let count = dice.below(4); count >= 0; count--) lab.change();
    const options = { ...this.packing, replace: !!dice.below(2) };
    const source = holdingsOf(this.folder, !!this.gzip);
    const { holdings, refused } = afterAdding(this.last, source, options.replace);
    await this.interrupted((storage) => engine.add(set, [lab.source], { ...options, storage }));
    await this.expectEither(holdings);
    const report = await engine.add(set, [lab.source], { ...options, resume: !!dice.below(2) });
    const missing = report.omitted.filter((one) => one.missing).map(({ path }) => path);
    expect(missing.map((path) => this.nameInSet(path)).sort()).toEqual(refused.sort());
    const { omitted } = await engine.info(set, this.key);
    const stale = omitted.filter(({ path }) => source.has(path) && !refused.includes(path));
    expect(stale).toEqual([]);
    if (report.commit > this.commits.length) this.commits.push(holdings);
    expect(this.last).toEqual(holdings);
  }

  /** Whatever the set then lacks of the sources must be named. */
  async race() {
    const { lab, set, folder, gzip } = this;
    lab.addSubject();
    const versions = [this.last, holdingsOf(folder, !!gzip)];
    const onEntries = () => {
      lab.change({ sparesGzip: !!gzip });
      versions.push(holdingsOf(folder, !!gzip));
    };
    const report = await engine.add(set, [lab.source], {
      ...this.packing,
      replace: true,
      onEntries,
    });
    const held = await this.restored(set);
    const told = report.omitted
      .filter((one) => one.missing)
      .map(({ path }) => this.nameInSet(path));
    const untold = told.reduce(without, versions.at(-1)!);
    for (const [path, [what]] of untold) expect([path, held.get(path)?.[0]]).toEqual([path, what]);
    for (const [path, [what]] of held)
      expect(versions.map((one) => one.get(path)?.[0])).toContain(what);
    expect([...this.last.keys()].filter((path) => !held.has(path))).toEqual([]);
    this.commits.push(held);
  }

  async remove() {
    const { dice, set, key } = this;
    const paths = [...this.last.keys()].slice(1);
    if (paths.length === 0) return;
    const path = dice
      .pick(paths)
      .split('/', dice.pick([2, 2, 9]))
      .join('/');
    await this.interrupted((storage) => engine.remove(set, [path], { ...key, storage }));
    const isDone = await this.expectEither(without(this.last, path));
    const again = engine.remove(set, [path], key);
    await (isDone ? expect(again).rejects.toThrow('is not in') : again);
    this.commits = this.commits.map((one) => without(one, path));
    fs.rmSync(join(this.folder, path), { recursive: true, force: true });
    if (path.endsWith('-x')) this.erased.push(path.slice('lab/'.length));
  }

  async protect() {
    const { set, key } = this;
    const parity = (this.parity += this.dice.pick([1, 15]));
    await this.interrupted((storage) => engine.protect(set, parity, { ...key, storage }));
    await this.expectEither(this.last);
    await engine.protect(set, parity, key);
  }

  async rekey() {
    const { set, holder: old } = this;
    const holder = await keyPair(this.folder, `key-${this.log.length}`);
    const recipients = [holder.recipient];
    if (old) {
      await engine.keys(set, { ...old.key, addRecipients: recipients });
      this.commits.push(this.last);
      this.holder = holder;
      await engine.keys(set, { ...holder.key, remove: [old.recipient] });
      await expect(engine.list(join(set, partsIn(set)[0]!), old.key)).rejects.toThrow();
      // A commit without parts would not come back from them.
      this.lab.addSubject();
      return this.add();
    }
    const copy = join(scratchFolder(), 'copy.cfs');
    await engine.encrypt(set, copy, { threads: 1, recipients });
    replaceFolder(set, copy);
    this.holder = holder;
  }

  async repair() {
    const { dice, set, key } = this;
    const name = dice.pick([...partsIn(set), 'index.cfi']);
    flipByte(join(set, name), dice.below(fs.statSync(join(set, name)).size));
    const report = await engine.verify(set, key);
    expect(report).toMatchObject({ ok: false, protection: { mendable: true } });
    const copy = join(scratchFolder(), 'copy.cfs');
    expect((await engine.repair(set, copy, dice.pick([key, { threads: 1 }]))).ok).toBe(true);
    replaceFolder(set, copy);
  }

  /** All that the store has comes back, with or without an index, and one part is late. */
  async recall() {
    const { dice, set, key, store } = this;
    const [listed, late] = [partsIn(set), dice.pick(partsIn(set))];
    fs.cpSync(store, set, { recursive: true });
    fs.rmSync(join(set, late));
    const target = scratchFolder();
    const { failed } = await engine.extract(set, target, key);
    const lost = new Set(failed.map(({ path }) => path));
    const rest = [...this.last].filter(([path]) => !lost.has(path));
    expect(holdingsOf(target)).toEqual(new Map(rest));
    const refusal = listed.length > 1 ? late : 'No index was written';
    await expect(engine.reindex(set, key)).rejects.toThrow(refusal);
    fs.copyFileSync(join(store, late), join(set, late));
    const isIndexLost = !this.log.includes('rekey') && dice.below(2);
    if (isIndexLost) fs.rmSync(join(set, 'index.cfi'));
    const { passedOver } = await engine.reindex(set, key);
    for (const { name } of passedOver) fs.rmSync(join(set, name));
    expect(partsIn(set)).toEqual(listed);
  }

  async export() {
    const archive = join(scratchFolder(), 'export.cfa');
    const recipients = this.holder && [this.holder.recipient];
    await engine.exportFiles(this.set, archive, { ...this.key, recipients });
    expect(await this.restored(archive)).toEqual(this.last);
  }

  async mount() {
    if (!CAN_MOUNT) return;
    const [folder, commit] = [scratchFolder(), 1 + this.dice.below(this.commits.length)];
    const mounted = await engine.mount(this.set, folder, { ...this.key, commit });
    try {
      expect(holdingsOf(folder)).toEqual(this.commits[commit - 1]);
    } finally {
      await mounted.unmount();
    }
  }

  async check() {
    const { set, key, commits, holder } = this;
    await expectSoundSet(set, key);
    expect((await engine.info(set, key)).commit).toBe(commits.length);
    const commit = 1 + this.dice.below(commits.length);
    expect(await this.restored(set, commit)).toEqual(commits[commit - 1]);

    const target = scratchFolder();
    const identity = holder ? ['--identity', holder.file] : [];
    const quiet = { log: () => undefined, error: () => undefined };
    const exit = await unlockAndReceive(['extract', set, '-o', target, ...identity], quiet);
    expect([0, 3]).toContain(exit);
    expect(holdingsOf(target)).toEqual(this.last);

    const text = this.erased.length > 0 ? await textOfSet(set, key) : '';
    expect(this.erased.filter((name) => text.includes(name))).toEqual([]);
    this.expectNothingInTheClear();
    for (const name of partsIn(set)) fs.copyFileSync(join(set, name), join(this.store, name));
  }

  private nameInSet(path: string) {
    return this.gzip ? path.replace(/\.gz$/, '') : path;
  }

  private async restored(archive: string, commit?: number) {
    const target = scratchFolder();
    const { failed, damage } = await engine.extract(archive, target, { ...this.key, commit });
    expect([failed, damage]).toEqual([[], []]);
    return holdingsOf(target);
  }

  /** Says whether the set is as after the job. Otherwise it must be as before. */
  private async expectEither(after: Holdings) {
    expect((await engine.verify(this.set, this.key)).damage).toEqual([]);
    const now = await this.restored(this.set);
    const isAfter = now.size === after.size;
    expect([this.last, after]).toContainEqual(now);
    return isAfter;
  }

  private expectNothingInTheClear() {
    const names = this.holder ? fs.readdirSync(this.home, { recursive: true }) : [];
    for (const path of names.map((name) => join(this.home, String(name))))
      if (fs.statSync(path).isFile()) expect(fs.readFileSync(path).includes('Patient')).toBe(false);
  }

  /** The drive fills up at some call, or the job is killed there. Says whether it got that far. */
  private async interrupted(job: (storage: Storage) => Promise<unknown>) {
    const { dice, home } = this;
    const [killed, isKill] = [scratchFolder(), dice.below(2)];
    const kind = dice.pick([/write/, /sync/, /sync/, /link|rename|remove/]);
    let left = 1 + dice.below(kind.test('write') ? 60 : 14);
    const storage = watchedStorage((call, tear) => {
      if (!kind.test(call) || --left !== 0) return;
      tear();
      replaceFolder(killed, home);
      throw systemError('ENOSPC');
    });
    await job(storage).catch((error: unknown) => {
      if (left > 0) throw error;
    });
    if (left <= 0 && isKill) replaceFolder(home, killed);
    this.expectNothingInTheClear();
    return left <= 0;
  }
}

/** The quick run does each thing once, but mounts nothing. */
const TOUR = ['race', 'remove', 'add', 'protect', 'recall', 'rekey', 'repair', 'export'] as const;
const ACTS = [...TOUR, 'add', 'add', 'race', 'remove', 'remove', 'mount'] as const;

test.each(Array.from({ length: LAST - FIRST + 1 }, (_, at) => FIRST + at))(
  'a set holds what its model does, through history %i',
  async (seed) => {
    needs('links', 'modes');
    const dice = new Dice(seed);
    const history = new History(dice);
    const acts = ASKED ? Array.from({ length: LONG_STEPS }, () => dice.pick(ACTS)) : TOUR;
    for (const act of ['pack' as const, ...acts]) {
      history.log.push(act);
      try {
        await history[act]();
        await history.check();
      } catch (error) {
        (error as Error).message += ` (after ${history.log.join(', ')})`;
        throw error;
      }
    }
  },
  300_000,
);
