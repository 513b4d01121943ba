// The work of verifying a set, in units that may run in any order, in any process, and more than once.
import type { Archive } from '../../../archive/archive.js';
import type { PartFiles } from '../../../archive/set/part-files.js';
import type { PartRow } from '../../../archive/set/records.js';
import { groupsOf, sum } from '../../../base/collections.js';
import type { OnEntries } from '../../../files/entry-sink.js';
import { PartNeeds } from '../../../files/needed-parts.js';
import { streamSelected } from '../../../files/select-entries.js';
import type { Job } from '../../../pipeline/job.js';
import type { Progress } from '../../../runtime/progress.js';
import { readsAll, type VerifyScope } from '../request.js';
import { stampOfPart, type StampedPart } from '../still-there.js';
import { verifyPart, type PartOrder, type PartResult } from './verify-part.js';

/** A run of parts. JSON can hold it. */
export interface VerifyUnit {
  parts: string[];
  /** Of those parts. */
  bytes: number;
  files: number;
}

export type VerifiedPart = PartResult & StampedPart;

export interface UnitHooks {
  onEntries?: OnEntries;
  /** The job's progress before this unit. By default, the unit is all of it. */
  progress?: Progress;
}

/** As an archive's every byte is checked whichever commit is read, so are the parts of every commit. */
export const allPartsOf = ({ last }: Archive): PartRow[] => last.commit.root.set?.parts ?? [];

/**
 * It depends on the index alone. The parts of a share stay together, so that a file that spans them is
 * decoded once. Any other cut gives the same results.
 */
export function verifyUnitsOf(index: Archive, scope: VerifyScope): VerifyUnit[] {
  const { include = [] } = scope;
  const needs = PartNeeds.of(index, include.length > 0 ? streamSelected(index, { include }) : []);
  const rows = allPartsOf(index).filter(({ name }) => readsAll(scope) || needs.filesOf(name) > 0);
  return groupsOf(rows, ({ name }) => name.split('-', 2).join()).map((run) => ({
    parts: run.map(({ name }) => name),
    bytes: sum(run, ({ bytes }) => bytes),
    files: sum(run, ({ files }) => files),
  }));
}

export function startOfVerifying(units: VerifyUnit[]): Progress {
  return {
    ...{ stage: 'verifying', doneBytes: 0, doneFiles: 0 },
    totalBytes: sum(units, ({ bytes }) => bytes),
    totalFiles: sum(units, ({ files }) => files),
  };
}

/** `index` is open at the scope's commit. */
export async function verifyUnit(
  index: Archive,
  unit: VerifyUnit,
  scope: VerifyScope,
  job: Job,
  { onEntries, progress = startOfVerifying([unit]) }: UnitHooks = {},
): Promise<VerifiedPart[]> {
  const order: PartOrder = { index, scope, onEntries, spans: new Map() };
  const { folder } = index.partFiles as PartFiles;
  const names = new Set(unit.parts);
  const results: VerifiedPart[] = [];
  let { doneBytes, doneFiles } = progress;
  job.pool.expect(progress.totalBytes, progress.totalFiles);
  try {
    for (const row of allPartsOf(index).filter(({ name }) => names.has(name))) {
      job.showAs({ ...progress, doneBytes, doneFiles }, row.bytes, row.files);
      const stamp = stampOfPart(folder, row.name);
      results.push({ ...(await verifyPart(order, row, job)), stamp });
      [doneBytes, doneFiles] = [doneBytes + row.bytes, doneFiles + row.files];
      await job.advance();
    }
  } finally {
    job.showAs(undefined);
    index.closeParts();
  }
  return results;
}
