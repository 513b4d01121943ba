// Fills one part from what is left of a share, and commits it as an ordinary archive.
import { partNameOf, type PartRecord, type PieceRecord } from '../../archive/set/records.js';
import { draftDestination } from '../../archive/writing/new-destination.js';
import { sum } from '../../base/collections.js';
import { ColdframeError } from '../../base/errors.js';
import { pathBytes, pathText } from '../../base/path-text.js';
import { withOmissions } from '../../files/file-report.js';
import type { FileReport } from '../../reports.js';
import { claimOf } from '../commit/unfinished-job.js';
import { writingTo, type Writing } from '../commit/write-commit.js';
import type { Job } from '../job.js';
import { LargeFile } from './large-file.js';
import { nextStep } from './next-step.js';
import { PartDraft, PartFull } from './part-draft.js';
import { coveredBytesWithin } from './part-room.js';
import type { SetJob } from './set-job.js';
import type { Share, Unit } from './share.js';

/** Both roots and the record, before they list anything. */
const ROOTS_BYTES = 2048;
const MOST_CAUTION = 64;

export interface PartOrder {
  set: SetJob;
  share: Share;
  place: number;
  /** What the parts before have left of the share. The first may have these pieces in them. */
  units: Unit[];
  pieces: PieceRecord[];
  onFile?: (file: FileReport) => void;
  /** Called before each step, with the units that are done and those that are next. */
  onStep(done: Unit[], next: Unit[]): void;
}

export interface WrittenPart {
  name: string;
  /** The finished file, in the work folder. */
  draft: string;
  digest: string;
  reports: FileReport[];
  stamps: PartDraft['stamps'];
  warnings: string[];
  readBackMs: number;
}

async function fill(draft: PartDraft, { units, pieces, onStep }: PartOrder): Promise<void> {
  const bonds = units.map(({ bond }) => bond);
  const demandOf = (at: number): ReturnType<PartDraft['demands']['of']> =>
    draft.demands.of(units[at] as Unit);
  for (let [from, told] = [0, 0]; from < units.length; from = draft.doneUnits) {
    const unit = units[from] as Unit;
    const earlier = from === 0 && unit.plan ? pieces : [];
    const step =
      earlier.length > 0
        ? ({ action: 'try', end: 1 } as const)
        : nextStep({ bonds, demandOf, room: draft.room, capacity: draft.capacity }, from);
    if (step.action === 'close') return;
    const batch = units.slice(from, step.end);
    onStep(units.slice(told, (told = from)), batch);
    if (step.action === 'take') {
      await draft.take(batch);
      continue;
    }
    const together = batch.length > 1 && (await draft.attempt(batch));
    if (together) draft.keep(batch, together);
    else if (from > 0 && (batch.length > 1 || !unit.plan) && draft.room < draft.capacity / 2)
      return;
    else if (!unit.plan) await draft.take([unit]);
    else if (!(await new LargeFile(draft, { ...unit, plan: unit.plan }, earlier).fit())) return;
  }
}

async function commitPart(
  order: PartOrder,
  name: string,
  writing: Writing,
  caution: number,
): Promise<Omit<WrittenPart, 'name' | 'draft'>> {
  const { set, share, place, units, onFile } = order;
  const { plan, encryption } = set;
  const { partSize, parity } = plan.options;
  // The first part of a commit speaks for all of it.
  const sources = share.number === 1 && place === 1 ? plan.sourceRecords : [];
  const keyBytes = sum(encryption?.wrapped ?? [], ({ length }) => length);
  const fixedBytes = ROOTS_BYTES + 3 * keyBytes + 2 * JSON.stringify(sources).length;
  writing.isLast = false;
  const pending = writing.begin();
  const draft = new PartDraft({
    ...{ job: writing.job, share, writer: pending.writer, caution, onFile },
    planner: share.planner.fork(),
    limit: coveredBytesWithin(partSize, parity) - caution * fixedBytes,
    omitsTimes: plan.omitsTimes,
  });
  await fill(draft, order).finally(() => draft.close());

  const { omitted, ...notes } = draft.notes();
  if (notes.items.length + notes.pieces.length === 0 && units.length > 0) throw new PartFull();
  const entries = draft.entries();
  const pieceNames = notes.pieces.map(({ entry }) => pathText(entry));
  const first = entries.find(({ path, isRepeated }) => !isRepeated && !pieceNames.includes(path));
  const part: PartRecord = {
    ...{ set: plan.set, name, partSize, commit: plan.commit, job: plan.id, follows: plan.follows },
    ...{ share: share.number, shares: plan.shares.length, place },
    isLast: draft.doneUnits === units.length,
    first: first ? pathBytes(first.path) : null,
    ...notes,
    replaces: [],
    beside: [],
  };
  const { time } = plan;
  const archive = await pending.complete({
    entries,
    omitted,
    sources,
    time,
    parityPercent: parity,
    part,
  });
  if (archive.last.length > partSize) throw new PartFull();
  return {
    digest: archive.digest,
    reports: withOmissions(draft.reports(), omitted),
    stamps: draft.stamps,
    warnings: writing.destination.warnings,
    readBackMs: pending.stageMs.readBack,
  };
}

/** Where a guess at what is sure to fit was wrong, it starts again and guesses higher. */
export async function writePart(order: PartOrder, job: Job): Promise<WrittenPart> {
  const { set, share, place } = order;
  const { work, plan, encryption } = set;
  const name = partNameOf({ commit: plan.commit, share: share.number, place }, plan.id);
  for (let caution = 1; caution <= MOST_CAUTION; caution *= 2) {
    const draft = work.draftOf(name);
    const options = { ...claimOf('part'), access: share.access, encryption };
    try {
      const write = (writing: Writing): ReturnType<typeof commitPart> =>
        commitPart(order, name, writing, caution);
      return {
        name,
        draft,
        ...(await writingTo(draftDestination(work.storage, draft, options), job, write, false)),
      };
    } catch (error) {
      if (!((error as Error).cause instanceof PartFull)) throw error;
    }
  }
  const message = `What is to be recorded of ${order.units[0]?.item.path} does not fit a part. Make the parts larger.`;
  throw new ColdframeError('failed', message);
}
