// What a lab has been told that its set holds, and the checks that follow from that.
import * as fs from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { withArchive } from '../../src/engine/archive/open-archive.js';
import type * as engine from '../../src/engine/index.js';
import { scratchFolder, writeTree } from './files.js';
import type { keyPair } from './keys.js';
import { hashOf, markedFile, marksIn, marksInFolder, pictureOf } from './set-mishaps.js';
import type { Dice } from './set-model.js';

interface Version {
  path: string;
  hash: string;
  marks: string[];
  /** The finished job that stored it. */
  job?: object;
  isErased?: boolean;
}

export class Ledger {
  protected readonly folder = fs.realpathSync(scratchFolder());
  protected readonly set = join(this.folder, 'lab.cfs');
  protected readonly source = join(this.folder, 'lab');
  protected readonly versions: Version[] = [];
  protected readonly holders: Awaited<ReturnType<typeof keyPair>>[] = [];
  protected isEncrypted = false;
  protected isIndexDoubtful = false;

  constructor(protected readonly dice: Dice) {}

  protected get key() {
    const identityFiles = this.isEncrypted ? this.holders.map(({ file }) => file) : undefined;
    return { identityFiles, threads: 1 };
  }

  protected get owed() {
    return this.versions.filter(({ job, isErased }) => job && !isErased);
  }

  protected acquire() {
    const { dice, versions } = this;
    for (let count = dice.below(3); count >= 0; count--) {
      const path = `lab/${dice.pick(['a', 'b', 'c'])}/${dice.below(3)}`;
      const bytes = markedFile(versions.length, dice.pick([100, 35_000, 35_000, 75_000]));
      writeTree(this.folder, { [path]: bytes });
      versions.push({ path, hash: hashOf(bytes), marks: marksIn(bytes) });
    }
  }

  /** The lab deletes its originals on the word of the report. */
  protected async stored(report: engine.PackReport | undefined, set = this.set) {
    if (!report) return;
    const missing = report.omitted.filter((one) => one.missing).map(({ path }) => path);
    const sources = new Set(Object.values(pictureOf(this.source)).map(hashOf));
    const listed = await this.listedIn(set);
    for (const one of this.versions) {
      if (!sources.has(one.hash) || missing.some((path) => one.path.startsWith(path))) continue;
      expect(listed, `${one.path} was called stored`).toContain(one.hash);
      const job = report.unchanged.includes(one.path) ? (one.job ?? {}) : report;
      Object.assign(one, { job, isErased: false });
    }
    fs.rmSync(this.source, { recursive: true });
    fs.mkdirSync(this.source);
  }

  protected async expectKept(before: Set<string>, folder: string) {
    const after = await marksInFolder(folder, this.key);
    const isLost = (mark: string) => before.has(mark) && !after.has(mark);
    const lost = this.owed.filter(({ marks }) => marks.some(isLost));
    expect(lost.map(({ path }) => path).join(), 'the last copy is gone').toBe('');
  }

  protected listedIn(set: string) {
    return withArchive(set, this.key, (index) =>
      [...index.readableCommits()].flatMap(({ number }) =>
        [...index.at(number).catalog.entries()].flatMap(({ content }) => content?.sha256 ?? []),
      ),
    );
  }

  /**
   * Without the newest index, the docs promise nothing for a job of which no part is here, or
   * which lacks a part and has left its folder.
   */
  protected async expectWhole(set: string, { omitted }: Pick<engine.VerifyReport, 'omitted'>) {
    if (omitted.some(({ missing }) => missing)) return;
    const [listed, here] = [await this.listedIn(set), await marksInFolder(this.set, this.key)];
    const hasClaim = fs.existsSync(join(this.set, 'unfinished', 'claim'));
    const isTraced = (job?: object) => {
      const found = this.versions
        .flatMap((one) => (one.job === job && !one.isErased ? one.marks : []))
        .map((mark) => here.has(mark));
      return !this.isIndexDoubtful || (hasClaim ? !found.includes(false) : found.includes(true));
    };
    const lacking = this.owed.filter(({ hash, job }) => !listed.includes(hash) && isTraced(job));
    expect(lacking.map(({ path }) => path).join(), 'called whole without').toBe('');
  }
}
