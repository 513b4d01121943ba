import { counted } from '../base/wording.js';
import type { ByteSource } from '../layout/byte-source.js';
import { contrast, quoted } from './changes.js';
import type { Findings } from './compare-samples.js';
import { GenomeIndex, type GenomeRecord, type GenomeRegion } from './genome-index.js';
import type { Steps } from './pause.js';
import type { RecordPair } from './viewer.js';

const COMPARED_BASES = 1024 * 1024;

/** For each restored record, the original's of the same name or, if it was renamed, in the same place. */
function partnersOf(restored: GenomeRecord[], original: GenomeRecord[]): (number | undefined)[] {
  const byName = new Map<string, number[]>();
  for (let index = original.length - 1; index >= 0; index--) {
    const { name } = original[index] as GenomeRecord;
    const known = byName.get(name);
    if (known) known.push(index);
    else byName.set(name, [index]);
  }
  const named = restored.map(({ name }) => byName.get(name)?.pop());
  const taken = new Set(named);
  let previous = -1;
  return named.map((partner) => {
    const next = previous + 1;
    const found = partner ?? (next < original.length && !taken.has(next) ? next : undefined);
    taken.add(found);
    previous = found ?? previous;
    return found;
  });
}

/** A FASTA file's records beside its original's, however the lines of each are laid out. */
export class PairedRecords {
  /** The restored records, then those that only the original has. */
  readonly pairs: RecordPair[];
  readonly #original: GenomeIndex;
  /** For each pair, its record's number in the original. */
  readonly #partners: (number | undefined)[];

  constructor(
    private readonly restored: GenomeIndex,
    readonly source: ByteSource,
  ) {
    this.#original = new GenomeIndex(source);
    const [ours, theirs] = [restored.records, this.#original.records];
    const partners = partnersOf(ours, theirs);
    const taken = new Set(partners);
    this.#partners = partners.concat([...theirs.keys()].filter((index) => !taken.has(index)));
    this.pairs = this.#partners.map((partner, index) => ({
      restored: ours[index] ?? null,
      original: theirs[partner ?? -1] ?? null,
    }));
  }

  /** Null if the original has no such record. */
  originalBases(region: GenomeRegion): string | null {
    const record = this.#partners[region.record];
    return record === undefined
      ? null
      : [...this.#original.residues({ ...region, record })].join('');
  }

  /** A base that only one side has counts as one that differs. Returns whether any record differs. */
  *compare(findings: Findings): Steps<boolean> {
    findings.placeOf = (record, position) => ({ kind: 'genome', record, position });
    const changes = this.#changes();
    const first = changes.next();
    if (!first.done) findings.say([first.value]);
    findings.say(changes);
    let unpaused = 0;
    for (const [record, { restored, original }] of this.pairs.entries()) {
      const lengths = [restored?.length ?? 0, original?.length ?? 0];
      const [shared, longest] = [Math.min(...lengths), Math.max(...lengths)];
      const note = (position: number): void =>
        findings.runs.add(findings.nextStart + position, 1, record, position);
      for (let start = 0; start < shared; start += COMPARED_BASES) {
        const region = { record, start, end: Math.min(shared, start + COMPARED_BASES) };
        const [ours, theirs] = [
          [...this.restored.residues(region)].join(''),
          this.originalBases(region) ?? '',
        ];
        for (let at = ours === theirs ? ours.length : 0; at < ours.length; at++) {
          if (ours.charCodeAt(at) === theirs.charCodeAt(at)) continue;
          findings.differing++;
          note(start + at);
        }
        // Each read has a cost of its own, however short its record.
        unpaused += ours.length + COMPARED_BASES / 256;
        if (unpaused < COMPARED_BASES) continue;
        unpaused = 0;
        yield;
      }
      if (longest > shared) note(shared);
      findings.differing += longest - shared;
      findings.nextStart += longest + 1;
    }
    return !first.done || findings.differing > 0;
  }

  *#changes(): Generator<string, undefined> {
    for (const { restored, original } of this.pairs) {
      if (!restored || !original) {
        const { name } = (restored ?? original) as GenomeRecord;
        yield `Record ${name} is only in the ${restored ? 'archive' : 'original'}.`;
        continue;
      }
      yield* contrast(`The header of ${restored.name}`, restored.header, original.header, quoted);
      yield* contrast(
        `The length of ${restored.name}`,
        restored.length,
        original.length,
        (length) => counted(length, 'base'),
      );
    }
    const order = this.#partners
      .slice(0, this.restored.records.length)
      .filter((at) => at !== undefined);
    if (order.some((partner, index) => partner < (order[index - 1] ?? 0)))
      yield 'The records are in another order.';
  }
}
