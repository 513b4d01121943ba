// Decides which of the parts in a folder make up its set.
import { gapsAmong } from '../../../archive/set/gaps.js';
import type { SetRecord } from '../../../archive/set/records.js';
import { groupsOf } from '../../../base/collections.js';
import { ColdframeError } from '../../../base/errors.js';
import type { PassedOver } from '../../../reports.js';
import { inSetOrder } from '../part-summary.js';
import { OTHER_KEY, type FoundPart, type FoundParts } from './found-parts.js';

const OTHER_LINE = {
  kind: 'foreign',
  reason: 'is from a job that was given up, or from another copy of the set',
} as const;

const first = (parts: FoundPart[]): FoundPart => parts[0] as FoundPart;

const replacedBy = (parts: FoundPart[]): Set<string> =>
  new Set(parts.flatMap(({ record }) => record.replaces));

function undecided(rivals: FoundPart[][], what: string): ColdframeError {
  const names = rivals.map((parts) => first(parts).found).join(' and ');
  const message = `${names} belong to ${what}, and nothing says which is meant. Move the parts of the other out of the folder.`;
  return new ColdframeError('failed', message);
}

export class Choice implements FoundParts {
  parts: FoundPart[];
  passedOver: PassedOver[];
  /** The names of the parts that the chosen ones were rewritten from. */
  replaced: Set<string>;
  /** Parts of this set that no other has replaced, but that have another key than the chosen ones. */
  readonly otherKeyed: FoundPart[];
  private readonly listed: Set<string>;

  /** `index` is what an earlier index says, if one can be read. */
  constructor(found: FoundParts, index?: SetRecord) {
    this.parts = found.parts.toSorted(inSetOrder);
    this.passedOver = [...found.passedOver];
    this.listed = new Set(index?.parts.map(({ name }) => name));
    this.keepMost(({ record }) => record.set, 'belongs to another set');
    this.keepOneLineOfRewritings();
    this.replaced = replacedBy(this.parts);
    const replaced = { kind: 'replaced', reason: 'has been replaced by a later part' } as const;
    this.keep(({ record }) => !this.replaced.has(record.name), replaced);
    // One whose key was removed since cannot be read.
    for (const one of this.passedOver)
      if (this.replaced.has(one.name)) Object.assign(one, replaced);
    const latest = this.parts;
    this.keepMost(({ encryption }) => String(encryption?.key), OTHER_KEY.reason);
    const keyed = new Set(this.parts);
    this.otherKeyed = latest.filter((part) => !keyed.has(part));
    this.keepOneOfEachName();
    this.keepOneLineOfJobs();
    // A part that has been passed over stands for none.
    this.replaced = replacedBy(this.parts);
  }

  private keep(isKept: (part: FoundPart) => boolean, why: Omit<PassedOver, 'name'>): void {
    for (const part of this.parts)
      if (!isKept(part)) this.passedOver.push({ name: part.found, ...why });
    this.parts = this.parts.filter(isKept);
  }

  private isListed(parts: FoundPart[]): boolean {
    return parts.some(({ record }) =>
      [record.name, ...record.replaces].some((name) => this.listed.has(name)),
    );
  }

  private keepMost(keyOf: (part: FoundPart) => string, reason: string): void {
    const all = groupsOf(this.parts, keyOf).sort((a, b) => b.length - a.length);
    const listed = all.filter((parts) => this.isListed(parts));
    const [most, next] = listed.length > 0 ? listed : all;
    if (!most) return;
    if (next?.length === most.length) throw undecided([most, next], 'different sets');
    this.keep((part) => keyOf(part) === keyOf(first(most)), { kind: 'foreign', reason });
  }

  /** Two copies of a set may have erased different files from one part. Together they would bring both back. */
  private keepOneLineOfRewritings(): void {
    const steps = this.parts.flatMap((part) => {
      const line = [...part.record.replaces, part.record.name];
      return part.record.replaces.map((old, at) => ({ part, old, later: line.slice(at + 1) }));
    });
    const dropped = new Set<FoundPart>();
    for (const ofOne of groupsOf(steps, ({ old }) => old)) {
      const left = ofOne.filter(({ part }) => !dropped.has(part));
      const rivals = groupsOf(left, ({ later }) => later[0]?.split('-').at(-1));
      if (rivals.length < 2) continue;
      const meant = rivals.find((some) =>
        some.some(({ later }) => later.some((name) => this.listed.has(name))),
      );
      const parts = rivals.map((some) => some.map(({ part }) => part));
      if (!meant) throw undecided(parts, 'copies of the set that were changed in different ways');
      for (const step of left) if (!meant.includes(step)) dropped.add(step.part);
    }
    this.keep((part) => !dropped.has(part), OTHER_LINE);
  }

  private keepOneOfEachName(): void {
    const kept = new Set(
      groupsOf(this.parts, ({ record }) => record.name).map(
        (copies) => copies.find(({ found, record }) => found === record.name) ?? first(copies),
      ),
    );
    this.keep((part) => kept.has(part), { kind: 'copy', reason: 'is a second copy of a part' });
  }

  /** From the last commit back, each job names the one before it. */
  private keepOneLineOfJobs(): void {
    const commitOfJob = new Map(this.parts.map(({ record }) => [record.job, record.commit]));
    const kept = new Set<string>();
    let later: FoundPart['record'] | undefined;
    for (const parts of groupsOf(this.parts, ({ record }) => record.commit).reverse()) {
      let rivals = groupsOf(parts, ({ record }) => record.job);
      const follows = later?.follows;
      const isNamed =
        follows === null ||
        commitOfJob.has(follows ?? '') ||
        later?.commit === first(parts).record.commit + 1;
      if (isNamed) rivals = rivals.filter((one) => first(one).record.job === follows);
      for (const isBetter of [
        (one: FoundPart[]) => this.isListed(one),
        (one: FoundPart[]) => gapsAmong(one, this.replaced).length === 0,
      ])
        if (rivals.some(isBetter)) rivals = rivals.filter(isBetter);
      if (rivals.length > 1) throw undecided(rivals, 'different jobs that made the same commit');
      if (!rivals[0]) continue;
      later = first(rivals[0]).record;
      kept.add(later.job);
    }
    this.keep(({ record }) => kept.has(record.job), OTHER_LINE);
  }
}
