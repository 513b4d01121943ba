// What an index needs to know of a part, and how a part gets its name in the set.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import type { Archive } from '../../archive/archive.js';
import type { Catalog, SourceRecord } from '../../archive/catalog/catalog.js';
import { protectionWhenWhole } from '../../archive/parity/protection.js';
import { firstFrameDigest } from '../../archive/set/part-files.js';
import type { PartRecord, PartRow } from '../../archive/set/records.js';
import type { WorkFolder } from '../../archive/set/work-folder.js';
import { nameWithoutReplacing } from '../../archive/writing/new-destination.js';
import { sum } from '../../base/collections.js';
import { damage } from '../../base/errors.js';
import { comparePaths, onDisk, pathBytes, pathText, type PathText } from '../../base/path-text.js';
import type { Omission } from '../../reports.js';
import { guardOfFile, type Guard } from '../../store/access.js';
import { confirmed } from '../../store/storage.js';

/** A few names are given exactly, and more as ranges. One root must hold those of all the parts. */
const MENTION_BYTES = 1024;
const MOST_MENTIONS = 16;

export interface PartSummary {
  /** Where it lies now. */
  path: string;
  record: PartRecord;
  row: Omit<PartRow, 'number'>;
  time: number;
  parity: number;
  omitted: Omission[];
  sources: SourceRecord[];
  /** Who may read it. */
  guard: Guard;
}

/** The order in which an index lists them. Those that came of one part share its place. */
export function inSetOrder(
  { row: a }: Pick<PartSummary, 'row'>,
  { row: b }: Pick<PartSummary, 'row'>,
): number {
  const [one, other] = [a, b].map(({ name }) => name.split('-', 3).map(Number)) as [
    number[],
    number[],
  ];
  const differences = one.map((number, at) => number - (other[at] ?? 0));
  return differences.find(Boolean) ?? comparePaths(a.name, b.name);
}

function mentionsOf(
  { pieces, restated, cleared }: PartRecord,
  omitted: Omission[],
  catalog: Catalog,
): PartRow['mentions'] {
  const named = [...pieces.map(({ path }) => path), ...restated.map(([path]) => path), ...cleared];
  // The pieces of a file that was given up give the index no entry.
  const linked = pieces.flatMap(({ entry }) => catalog.find(pathText(entry))?.hardLink ?? []);
  const paths = [
    ...new Set([...named.map(pathText), ...linked, ...omitted.map(({ path }) => path)]),
  ].sort(comparePaths);
  return rangesOver(paths);
}

/** As many ranges as there is room for, that between them take in these sorted paths. */
export function rangesOver(paths: PathText[]): PartRow['mentions'] {
  for (let count = MOST_MENTIONS; ; count >>= 1) {
    const step = Math.ceil(paths.length / count);
    const ranges = Array.from({ length: step && Math.ceil(paths.length / step) }, (_, index) => {
      const run = paths.slice(index * step, (index + 1) * step);
      return [pathBytes(run[0] ?? ''), pathBytes(run.at(-1) ?? '')] as [Buffer, Buffer];
    });
    if (count === 1 || sum(ranges.flat(), ({ length }) => length) <= MENTION_BYTES) return ranges;
  }
}

export function summaryOf(part: Archive): PartSummary {
  const { commit, length } = part.last;
  const { part: record, time, parity } = commit.root;
  if (!record) throw damage(`${part.path} is no part of a set, or has been changed by itself.`);
  const { omitted, sources, totals } = part.catalog;
  const stats = part.store.stats();
  const { path } = part.store.forWorker();
  return {
    ...{ path, record, time, parity, omitted, sources },
    row: {
      name: record.name,
      commit: record.commit,
      bytes: length,
      digest: Buffer.from(part.digest, 'hex'),
      start: firstFrameDigest(part.stored),
      frames: commit.frameCount,
      files: totals.files,
      survivesBytes: protectionWhenWhole(part).survivesBytes,
      mentions: mentionsOf(record, omitted, part.catalog),
      hasSources: sources.length > 0,
    },
    guard: guardOfFile(path, stats),
  };
}

/** Moves a finished draft into the set. It says false if another process was first, and then drops the draft. */
export async function putInPlace(work: WorkFolder, draft: string, name: string): Promise<boolean> {
  const { storage, folder } = work;
  const path = join(folder, name);
  try {
    nameWithoutReplacing(storage, draft, path);
  } catch (error) {
    if (![path, draft].every((one) => existsSync(onDisk(one)))) throw error;
    storage.remove(draft);
    return false;
  }
  await confirmed(storage.syncFolder(folder));
  return true;
}
