// Random histories of a set with up to three mishaps. COLDFRAME_MISHAP_SEEDS=FIRST-LAST runs those of these seeds.
import * as fs from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { ColdframeError } from '../../../src/engine/base/errors.js';
import * as engine from '../../../src/engine/index.js';
import type { Storage } from '../../../src/engine/store/storage.js';
import { keyPair } from '../../support/keys.js';
import { Ledger } from '../../support/set-ledger.js';
import {
  Mishaps,
  hashOf,
  marksInFolder,
  pictureOf,
  putBack,
  type Picture,
} from '../../support/set-mishaps.js';
import { Dice } from '../../support/set-model.js';
import { KIB } from '../../support/sets.js';
import { systemError, watchedStorage } from '../../support/storage.js';

const [FIRST = 1, LAST = FIRST] = (process.env.COLDFRAME_MISHAP_SEEDS ?? '1-3')
  .split('-')
  .map(Number);
const [MOST_MISHAPS, MOMENTS] = [3, 3];
const OF_PARTS = ['partAway', 'partDamaged', 'partRenamed'] as const;
const OF_BACKUPS = ['tornBackup', 'tornBackup', 'hoardingBackup', 'indexOlder'] as const;
const MISHAPS = [...OF_PARTS, ...OF_BACKUPS, ...OF_BACKUPS, 'indexLost', 'indexDamaged'] as const;
const CHANGES = ['add', 'add', 'add', 'add', 'remove', 'remove', 'protect', 'rekey'] as const;
const JOBS = [...CHANGES, 'reindex', 'reindex', 'reindex', 'repair', 'repair'] as const;

class History extends Ledger {
  readonly log: string[] = [];
  private readonly copy = join(this.folder, 'copy.cfs');
  private readonly mishaps: Mishaps;
  private mishapsLeft = MOST_MISHAPS;
  private parity = 5;

  constructor(dice: Dice) {
    super(dice);
    this.mishaps = new Mishaps(this.set, dice);
  }

  private note(...words: unknown[]) {
    this.log.push(words.join(' '));
  }

  private hasMishap(percent: number) {
    return this.mishapsLeft > 0 && this.dice.below(100) < percent && this.mishapsLeft-- > 0;
  }

  private async newRecipients() {
    this.holders.push(await keyPair(this.folder, `key-${this.holders.length}`));
    return [this.holders.at(-1)!.recipient];
  }

  /** Undefined if the job refused, ran out of room or was killed. */
  private async run<T>(name: string, job: (storage: Storage) => Promise<T>, mayFail = true) {
    const { dice, set } = this;
    const fate = mayFail && this.hasMishap(15) ? dice.pick(['killed', 'killed', 'full']) : '';
    const before = await marksInFolder(set, this.key);
    const moments: Picture[] = [];
    let [calls, room] = [0, fate === 'full' ? dice.below(40) : Infinity];
    const storage = watchedStorage((call, tear) => {
      if (call === 'write' && dice.below(6)) return;
      tear();
      if (--room < 0 && call !== 'remove') throw systemError('ENOSPC');
      // Each call is as likely as any other to be among those that are kept.
      const at = dice.below(++calls);
      if (at >= MOMENTS) return;
      if (moments.length === MOMENTS) moments.splice(at, 1);
      moments.push(pictureOf(set));
    });
    let result = await job(storage).catch((error: unknown) => this.refused(error));
    if (fate === 'killed' && moments.length > 0) {
      moments.length = 1 + dice.below(moments.length);
      putBack(set, moments.at(-1)!);
      result = undefined;
    }
    this.note(name, fate, result ? 'done' : 'not done', '=>', fs.readdirSync(set).join());
    this.mishaps.past.push([...moments, pictureOf(set)]);
    await this.expectKept(before, set);
    return result;
  }

  private refused(error: unknown): undefined {
    if (!(error instanceof ColdframeError)) throw error;
    this.note('  refused:', error.message.replaceAll(this.folder, '').slice(0, 200));
  }

  async pack() {
    const { dice, source, set } = this;
    this.acquire();
    const recipients = dice.below(3) ? undefined : await this.newRecipients();
    this.isEncrypted = !!recipients;
    const options = { mode: 'store', threads: 1, recipients, partSize: 64 * KIB } as const;
    const job = () => engine.pack([source], set, { ...options, shareSize: 64 * KIB });
    await this.stored(await this.run('pack', job, false));
  }

  async add() {
    const { dice, set, source } = this;
    if (fs.readdirSync(source).length === 0 || dice.below(2)) this.acquire();
    const [resume, replace] = [!dice.below(2), dice.below(5) > 0];
    const options = { ...this.key, mode: 'store', resume, replace, shareSize: 64 * KIB } as const;
    const job = (storage: Storage) => engine.add(set, [source], { ...options, storage });
    await this.stored(await this.run(`add resume=${resume} replace=${replace}`, job));
  }

  /** Another copy is added to. What it gains comes here later. */
  async fork() {
    const { copy, source, mishaps } = this;
    const ours = pictureOf(this.set);
    putBack(copy, ours);
    this.acquire();
    const report = await engine
      .add(copy, [source], { ...this.key, mode: 'store', replace: true })
      .catch((error: unknown) => this.refused(error));
    await this.stored(report, copy);
    const isIndexTaken = this.dice.below(2);
    for (const [name, bytes] of Object.entries(pictureOf(copy)))
      if (!ours[name] || (isIndexTaken && name === 'index.cfi')) mishaps.away[name] = bytes;
    this.note('fork', Object.keys(mishaps.away).join());
    this.isIndexDoubtful = true;
  }

  async remove() {
    const { set, key } = this;
    const { path } = this.dice.pick(this.versions);
    const erased = this.versions.filter((one) => one.path === path);
    const spared = erased.filter(({ isErased }) => !isErased);
    for (const one of erased) one.isErased = true;
    let hasBegun = false;
    const report = await this.run(`remove ${path}`, async (storage) => {
      const rename: Storage['rename'] = (...names) => ((hasBegun = true), storage.rename(...names));
      return engine.remove(set, [path], { ...key, storage: { ...storage, rename } });
    });
    if (!hasBegun) for (const one of spared) one.isErased = false;
    if (!report || report.warnings.some((one) => one.includes('does not list'))) return;
    const here = await marksInFolder(set, key, true);
    const left = erased.flatMap(({ marks }) => marks).filter((mark) => here.has(mark));
    expect(left.join(), 'erased, and still there').toBe('');
  }

  async protect() {
    const parity = (this.parity += 5);
    await this.run('protect', (storage) =>
      engine.protect(this.set, parity, { ...this.key, storage }),
    );
  }

  async rekey() {
    const { set, copy, holders } = this;
    const recipients = await this.newRecipients();
    const { key } = this;
    if (this.isEncrypted) {
      const remove = holders.slice(-2, -1).map(({ recipient }) => recipient);
      const change = { addRecipients: recipients, ...(this.dice.below(2) && { remove }) };
      await this.run(`keys ${Object.keys(change).join()}`, (storage) =>
        engine.keys(set, { ...key, ...change, storage }),
      );
      return;
    }
    const before = await marksInFolder(set, key);
    putBack(copy, {});
    const report = await this.run(
      'encrypt',
      () => engine.encrypt(set, copy, { ...key, recipients }),
      false,
    );
    if (!report) return;
    this.isEncrypted = true;
    await this.takeCopy(before, report);
    // The copy is another set, with a past of its own.
    Object.assign(this.mishaps, { away: {}, past: [[pictureOf(set)]] });
  }

  private async takeCopy(before: Set<string>, report: Pick<engine.VerifyReport, 'omitted'>) {
    await this.expectWhole(this.copy, report);
    await this.expectKept(before, this.copy);
    putBack(this.set, pictureOf(this.copy));
  }

  async reindex() {
    const { set, key } = this;
    const force = !this.dice.below(4);
    const job = (storage: Storage) => engine.reindex(set, { ...key, force, storage });
    const report = await this.run(`reindex force=${force}`, job);
    const isSilent = report?.lacking.length === 0 && report.passedOver.length === 0;
    if (isSilent) await this.expectWhole(set, report);
  }

  async repair() {
    const { set, copy, key } = this;
    const before = await marksInFolder(set, key);
    for (const path of [copy, `${copy}.partial`]) putBack(path, {});
    const report = await this.run('repair', () => engine.repair(set, copy, key), false);
    if (report?.ok) await this.takeCopy(before, report);
  }

  async check() {
    const { set, key } = this;
    const report = await engine.verify(set, key).catch((error: unknown) => this.refused(error));
    if (!report) return;
    this.note('  verify', report.ok, report.parts.map(({ status }) => status).join());
    if (report.ok) await this.expectWhole(set, report);
    if (this.dice.below(5)) return;
    const target = join(this.folder, 'restored');
    putBack(target, {});
    const restored = await engine.extract(set, target, key).catch((error) => this.refused(error));
    if (report.ok) expect(restored?.failed).toEqual([]);
    for (const [path, bytes] of Object.entries(pictureOf(target)))
      expect(this.versions).toContainEqual(
        expect.objectContaining({ path: path.replaceAll('\\', '/'), hash: hashOf(bytes) }),
      );
  }

  async step() {
    const { dice, mishaps } = this;
    while (this.hasMishap(80)) {
      if (!dice.below(10)) await this.fork();
      else {
        const name = dice.pick(this.isIndexDoubtful && dice.below(3) ? OF_PARTS : MISHAPS);
        this.isIndexDoubtful ||= !name.startsWith('part');
        this.note('!', name, mishaps[name](), '=>', fs.readdirSync(this.set).join());
      }
    }
    if (Object.keys(mishaps.away).length > 0 && !dice.below(3))
      this.note('back', mishaps.bringBack());
    if (this.mishapsLeft < MOST_MISHAPS) await this.check();
    await this[dice.pick(JOBS)]();
  }
}

test.each(Array.from({ length: LAST - FIRST + 1 }, (_, at) => FIRST + at))(
  'a set loses nothing and claims no more than it holds, through history %i',
  async (seed) => {
    const dice = new Dice(seed);
    const history = new History(dice);
    try {
      await history.pack();
      for (let left = dice.below(3); left >= 0; left--) await history[dice.pick(CHANGES)]();
      for (let left = 2 + dice.below(3); left > 0; left--) await history.step();
      await history.check();
    } catch (error) {
      (error as Error).message += `\n${history.log.join('\n')}`;
      throw error;
    }
  },
);
