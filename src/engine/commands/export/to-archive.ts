// A new archive of one commit, which holds the selection and tells of nothing else.
import type { Archive } from '../../archive/archive.js';
import {
  allExtents,
  isFile,
  outsideSet,
  type Content,
  type Entry,
} from '../../archive/catalog/entry.js';
import type { Encryption } from '../../archive/keys/encryption.js';
import { newDestination } from '../../archive/writing/new-destination.js';
import { sum } from '../../base/collections.js';
import { damage, isDamage } from '../../base/errors.js';
import { codecOf } from '../../codecs/registry.js';
import type { Leave } from '../../archive/writing/replaced.js';
import { claimOf } from '../../pipeline/commit/unfinished-job.js';
import { writingTo, type Writing } from '../../pipeline/commit/write-commit.js';
import type { Job } from '../../pipeline/job.js';
import { totalBytes } from '../../pipeline/restore/recovery.js';
import { PRIVATE } from '../../store/access.js';
import { diskStorage } from '../../store/storage.js';
import { accessOfCopy } from '../copy-place.js';
import { framesOfEntry, framesWithStrayBytes } from '../remove/removal-plan.js';
import { verifyAllVersions } from '../remove/rewrite.js';
import { Transplant } from '../remove/transplant.js';
import { withOwnHardLinks, type ExportSelection } from './selection.js';
import type { Exported } from './to-bundle.js';

const SHARES = ['modelBytes', 'payloadBytes', 'otherBytes'] as const;

/** The frames that the selection uses. */
interface Frames {
  tainted: Set<number>;
  collective: Set<number>;
  /** By frame: what it decodes to, and what it takes. */
  decodedBytes: number[];
  costs: Pick<Content, (typeof SHARES)[number]>[];
}

/** A frame is copied only if it stands alone, and every byte of it is a selected file's. */
async function surveyFrames(archive: Archive, entries: Entry[], job: Job): Promise<Frames> {
  const used = [...new Set(entries.flatMap(framesOfEntry))].sort((a, b) => a - b);
  const frames: Frames = { tainted: new Set(), collective: new Set(), decodedBytes: [], costs: [] };
  job.begin('scanning', 0, used.length);
  for (const number of used) {
    const bytes = archive.frames.bytes(number);
    const { mode, needs, root, modelBytes, payloadBytes } = archive.frames.parse(number, bytes);
    if (codecOf(mode)?.openCoder) frames.collective.add(number);
    if (frames.collective.has(number) || needs.length > 0) frames.tainted.add(number);
    frames.decodedBytes[number] = root.size;
    const otherBytes = Math.max(0, bytes.length - modelBytes - payloadBytes);
    frames.costs[number] = { modelBytes, payloadBytes, otherBytes };
    await job.advance(0, 1);
  }
  for (const number of framesWithStrayBytes(entries, frames.decodedBytes))
    frames.tainted.add(number);
  return frames;
}

/** The reason for a mode may name another file, and a series' number counts the others. */
function standingAlone(entries: Entry[], { costs, decodedBytes }: Frames): Entry[] {
  const seriesNumbers = new Map<number, number>();
  const hasShare = (content: Content): boolean => SHARES.some((field) => content[field] > 0);
  const paidFor = new Set(
    entries.flatMap(({ content }) =>
      content && hasShare(content) ? [String(content.extents)] : [],
    ),
  );
  return withOwnHardLinks(entries.map(outsideSet)).map((entry) => {
    if (!isFile(entry)) return entry;
    const content: Content = { ...entry.content, coding: undefined };
    if (content.series !== null) {
      const number = seriesNumbers.get(content.series) ?? seriesNumbers.size;
      seriesNumbers.set(content.series, number);
      content.series = number;
    }
    if (paidFor.has(String(content.extents))) return { ...entry, content };
    // A duplicate whose original stays behind now bears the cost of their frames.
    paidFor.add(String(content.extents));
    for (const field of SHARES) {
      const share = sum(
        allExtents(content),
        ([frame, , length]) => ((costs[frame]?.[field] ?? 0) * length) / (decodedBytes[frame] || 1),
      );
      content[field] = Math.round(share);
    }
    return { ...entry, content };
  });
}

export interface ArchiveOrder extends Leave {
  output: string;
  parityPercent: number;
  encryption?: Encryption;
  isPrivate: boolean;
}

async function copySelection(
  from: Archive,
  selection: ExportSelection,
  parityPercent: number,
  writing: Writing,
): Promise<Archive> {
  const { job } = writing;
  const frames = await surveyFrames(from, selection.entries, job);
  const transplant = new Transplant({ ...frames, needs: [] }, job);
  job.pool.expect(totalBytes(selection.entries.filter(isFile)));
  const pending = writing.begin();
  const entries = await transplant
    .move(from, standingAlone(selection.entries, frames), pending.writer)
    .finally(() => transplant.close());
  // The reader should know what the selection lacks, but not the names that were left out on purpose.
  const omitted = selection.omitted.filter(({ missing }) => missing);
  const { requires } = from.catalog.commit.root;
  const written = await pending.complete({
    entries,
    omitted,
    sources: [],
    requires,
    parityPercent,
  });
  await verifyAllVersions(written, [entries], job);
  return written;
}

export async function saveArchive(
  from: Archive,
  selection: ExportSelection,
  { output, parityPercent, encryption, isPrivate, force, replaces }: ArchiveOrder,
  job: Job,
): Promise<Exported> {
  const destination = newDestination(diskStorage, output, {
    ...claimOf('export', [], { force, replaces, keyring: job.keyring }),
    encryption,
    access: isPrivate ? PRIVATE : accessOfCopy(from.store),
    force,
  });
  const write = async (writing: Writing): Promise<Exported> => {
    try {
      const { last, digest } = await copySelection(from, selection, parityPercent, writing);
      return { outputBytes: last.length, digest, warnings: destination.warnings };
    } catch (error) {
      if (!isDamage(error)) throw error;
      throw damage(`${from.path} is damaged: ${error.message}. Nothing was exported.`, error);
    }
  };
  return writingTo(destination, job, write, false);
}
