// All that a rebuilt index would lack, in words and as the omissions that record it.
import { join } from 'node:path';
import type { Archive } from '../../../archive/archive.js';
import { newestSlot } from '../../../archive/header.js';
import { readHeader } from '../../../archive/last-commit.js';
import { openArchiveFile } from '../../../archive/open-archive.js';
import { firstPartOf, gapsAmong } from '../../../archive/set/gaps.js';
import { GONE, partBehind, partsRecordedAsMissing } from '../../../archive/set/missing-parts.js';
import { isArchiveFile, isPartName, slotOf } from '../../../archive/set/places.js';
import { INDEX_NAME } from '../../../archive/set/records.js';
import { fromIndexIn } from '../../../archive/set/work-folder.js';
import { asBuffer } from '../../../base/bytes.js';
import { addTo, groupsOf } from '../../../base/collections.js';
import { ColdframeError, orDamage } from '../../../base/errors.js';
import type { Omission } from '../../../reports.js';
import { requireRoomFor } from '../../../runtime/entry-limit.js';
import type { Job } from '../../job.js';
import { lacking } from '../../scan/walk.js';
import type { Choice } from './choose-parts.js';
import { LOST_PIECES, filesLackingPieces } from './lost-pieces.js';

const UNLESS_A_KEY = `. If that commit only added a key, move ${INDEX_NAME} away`;

/** The header of an index may name a last commit that cannot be read. */
export function partOfLostCommit(folder: string): string[] {
  const path = join(folder, INDEX_NAME);
  if (!isArchiveFile(path)) return [];
  const file = openArchiveFile(path);
  try {
    const named = newestSlot(readHeader(file))?.commit ?? 0;
    const readable = fromIndexIn(folder, ({ last }) => last.commit.number) ?? 0;
    return named > readable ? [firstPartOf(named)] : [];
  } finally {
    file.store.close();
  }
}

export class Losses {
  /** Each is a sentence without its full stop. */
  readonly words: string[] = [];
  /** By commit. */
  readonly omitted = new Map<number, Omission[]>();
  /** By name, the commits of the parts that the earlier index or a job knows of and that are not there. */
  private readonly listed = new Map<string, number>();
  private readonly slots = new Set<string>();

  /** `expected` are the parts that an interrupted job, or the header of a damaged index, tells of. */
  constructor(
    { parts, passedOver, replaced, otherKeyed }: Choice,
    private readonly index: Archive | undefined,
    expected: string[],
  ) {
    const digests = new Map(parts.map(({ row }) => [row.name, asBuffer(row.digest)]));
    const unreadable = new Map(
      passedOver.flatMap(({ name, kind, reason }) =>
        kind === 'unreadable' && isPartName(name) && !digests.has(name) ? [[name, reason]] : [],
      ),
    );
    const reasons = new Map(passedOver.map(({ name, reason }) => [name, reason]));
    // As when a copy has got only some of the parts that were written with a new key.
    const held = new Set(parts.map(({ row }) => slotOf(row.name)));
    for (const { found, record } of otherKeyed)
      if (!held.has(slotOf(record.name)))
        this.words.push(`Part ${found} has another key than most, as after a change of keys`);
    for (const { name, commit, digest } of index?.set?.parts ?? []) {
      if (replaced.has(name) || digests.get(name)?.equals(digest)) continue;
      this.listed.set(name, commit);
      const state = digests.has(name) ? 'is not the one that the index lists' : reasons.get(name);
      this.notePart(name, commit, state ?? 'is missing');
    }
    const unlisted = expected.filter((name) => !this.slots.has(slotOf(name)));
    for (const name of new Set([...partsRecordedAsMissing(index), ...unlisted])) {
      if (digests.has(name) || replaced.has(name)) continue;
      if (name.includes('*')) {
        // Any other gap shows again if it is still there.
        const [last, commit] = [parts.at(-1), parseInt(name, 10)];
        if (last && commit > last.record.commit && !this.slots.has(slotOf(name)))
          this.notePart(name, commit, `is missing${last.encryption ? UNLESS_A_KEY : ''}`);
        continue;
      }
      this.listed.set(name, parseInt(name, 10));
      this.notePart(name, parseInt(name, 10), reasons.get(name) ?? 'is missing');
    }
    for (const [name, reason] of unreadable)
      if (!this.listed.has(name)) this.notePart(name, parseInt(name, 10), reason);

    let jobBefore: string | null = null;
    for (const some of groupsOf(parts, ({ record }) => record.commit)) {
      const { commit = 0, job = '', follows } = some[0]?.record ?? {};
      const gaps = gapsAmong(some, replaced);
      if (follows !== jobBefore) gaps.unshift(firstPartOf(commit - 1));
      jobBefore = job;
      for (const name of gaps)
        if (!this.slots.has(slotOf(name))) this.notePart(name, commit, 'is missing');
      for (const one of filesLackingPieces(some)) {
        this.words.push(`${one.path} lacks some of its pieces`);
        addTo(this.omitted, commit, one);
      }
    }
  }

  /** Records what the earlier index knows of the missing parts: their files, and what they had left out. */
  async nameFiles(job: Job): Promise<void> {
    const { index } = this;
    const unnamed = new Map(this.listed);
    let count = 0;
    for (const commit of new Set(this.listed.values())) {
      const at = orDamage(() => index?.at(commit));
      if (!at || at instanceof ColdframeError) continue;
      for (const one of at.catalog.omitted) {
        const part = partBehind(one);
        const isStill = part === undefined ? one.reason !== LOST_PIECES : this.listed.has(part);
        if (one.missing && isStill) addTo(this.omitted, commit, one);
        if (part !== undefined) unnamed.delete(part);
      }
      for (const { path, parts = [] } of at.catalog.entries()) {
        const part = parts.find((name) => this.listed.get(name) === commit);
        if (part !== undefined)
          addTo(this.omitted, commit, lacking(path, `its part ${part} ${GONE}`));
        if (part !== undefined) requireRoomFor(++count);
        for (const name of parts) unnamed.delete(name);
        await job.advance();
      }
    }
    // A part may hold no entry, but only new permissions, or the names that were left out.
    for (const [name, commit] of unnamed) this.recordPart(name, commit);
  }

  private notePart(name: string, commit: number, state: string): void {
    this.words.push(`Part ${name} ${state}`);
    this.slots.add(slotOf(name));
    if (!this.listed.has(name)) this.recordPart(name, commit);
  }

  private recordPart(name: string, commit: number): void {
    addTo(this.omitted, commit, lacking(name, `this part ${GONE}`));
  }
}
