import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { stampOf } from '../../archive/set/part-files.js';
import { sum } from '../../base/collections.js';
import { ColdframeError, damage } from '../../base/errors.js';
import { byPath, onDisk, pathText } from '../../base/path-text.js';
import { someOf } from '../../base/wording.js';
import { reportOf } from '../../files/file-report.js';
import type { FileReport } from '../../reports.js';
import type { Progress } from '../../runtime/progress.js';
import { namesInFolder } from '../../store/disk.js';
import type { Job } from '../job.js';
import { entriesOfPart, filesEndingIn } from './index-entries.js';
import { onlyCopiesAmong } from './only-copies.js';
import { putInPlace } from './part-summary.js';
import { bytesOfItem, type PlanItem } from './plan-items.js';
import type { SetJob } from './set-job.js';
import { loadShare, type Share, type Unit } from './share.js';
import { ShareState, receiptName, type Receipt } from './share-state.js';
import { waitForLock } from './wait-for-lock.js';
import { writePart, type WrittenPart } from './write-part.js';

export interface ShareHooks {
  onFile?: (file: FileReport) => void;
  /** Gets the entries of each part once that is in place, whoever wrote it. */
  onEntries?: (entries: FileReport[]) => Promise<void> | void;
  /** The job's progress before this share. By default, the share is all of it. */
  progress?: Progress;
}

export interface ShareOutcome {
  state: ShareState;
  readBackMs: number;
}

/** What is left, with a file that is under way first. */
function unitsLeft({ units }: Share, { done, pieces }: ShareState): Unit[] {
  const isDone = new Uint8Array(units.length);
  for (const [from, to] of done) isDone.fill(1, from, to);
  const left = units.filter(({ index }) => !isDone[index]);
  const open = pieces[0] && pathText(pieces[0].path);
  const at = left.findIndex(({ item }) => item.type === 'file' && item.path === open);
  return at > 0 ? [...left.splice(at, 1), ...left] : left;
}

class ShareRun {
  readonly state: ShareState;
  readBackMs = 0;
  private share?: Share;
  private readonly start: Progress;

  constructor(
    private readonly set: SetJob,
    private readonly number: number,
    private readonly items: PlanItem[],
    private readonly job: Job,
    private readonly hooks: ShareHooks,
  ) {
    this.state = new ShareState(set, number, items.length);
    const [totalBytes, totalFiles] = amountOf(items);
    this.start = hooks.progress ?? {
      stage: 'packing',
      doneBytes: 0,
      doneFiles: 0,
      totalBytes,
      totalFiles,
    };
  }

  async run(isAlone: boolean): Promise<void> {
    const { set, state, job } = this;
    const { work } = set;
    this.job.showAs(this.start);
    // Listed first, so that none is taken for stray that another task puts in place meanwhile.
    const names = work.partsOf(set.plan);
    await this.catchUp();
    const strays = state.strayAmong(names);
    const needed = onlyCopiesAmong(set, strays);
    if (needed.length > 0) {
      const fault = state.fault ?? `${join(work.folder, state.nextName)} is not here.`;
      throw damage(
        `${fault} These parts may hold the only copy of files that have changed or gone since: ${someOf(needed)}. Bring back what is away, repair the set, or move them out of it.`,
      );
    }
    for (const name of strays) work.storage.remove(join(work.folder, name));
    const drafts = isAlone ? state.strayAmong(namesInFolder(work.path)) : [];
    for (const name of drafts) rmSync(onDisk(work.pathOf(name)), { force: true });

    while (!state.isComplete) {
      set.requireAlive();
      const written = await this.writeNext();
      const receipt: Receipt = {
        stamp: stampOf(written.draft),
        stamps: written.stamps,
        warnings: [
          ...written.warnings,
          ...written.reports.flatMap(({ path, warnings }) =>
            warnings.map((one) => `${path}: ${one}`),
          ),
        ],
      };
      await work.put(receiptName(written.digest), receipt, set.encryption?.key);
      set.requireAlive();
      const isOwn = await putInPlace(work, written.draft, written.name);
      this.readBackMs += written.readBackMs;
      await this.catchUp(isOwn ? written : undefined);
      if (state.fault) throw new ColdframeError('failed', state.fault);
      await job.advance();
    }
  }

  private async writeNext(): Promise<WrittenPart> {
    const { set, state, job, start } = this;
    const share = (this.share ??= await loadShare(set, this.number, this.items, job));
    const units = unitsLeft(share, state);
    const amount = (some: Unit[]): [number, number] => amountOf(some.map(({ item }) => item));
    const [[allBytes, allFiles], [leftBytes, leftFiles]] = [amount(share.units), amount(units)];
    let pieceBytes = sum(state.pieces, ({ length }) => length);
    let doneBytes = start.doneBytes + allBytes - leftBytes + pieceBytes;
    let doneFiles = start.doneFiles + allFiles - leftFiles;
    const onStep = (done: Unit[], next: Unit[]): void => {
      const [[bytes, files], [nextBytes, nextFiles]] = [amount(done), amount(next)];
      if (done.length > 0)
        [doneBytes, doneFiles, pieceBytes] = [doneBytes + bytes - pieceBytes, doneFiles + files, 0];
      // A large file may get no further than this in one part.
      const reach = Math.min(nextBytes - pieceBytes, set.plan.options.partSize);
      job.showAs({ ...start, doneBytes, doneFiles }, reach, nextFiles);
    };
    const { onFile } = this.hooks;
    const place = state.parts.length + 1;
    return writePart({ set, share, place, units, pieces: state.pieces, onFile, onStep }, job);
  }

  private async catchUp(own?: WrittenPart): Promise<void> {
    const { state, job } = this;
    const { onEntries, onFile } = this.hooks;
    const known = state.parts.length;
    await state.catchUp(job);
    for (const part of onEntries || onFile ? state.parts.slice(known) : []) {
      const { name } = part.row;
      const checked = (entry: Parameters<typeof reportOf>[0]): FileReport =>
        reportOf(entry, { check: 'identical' });
      const spanning = Array.from(filesEndingIn(part, state.parts, job.keyring), checked);
      for (const report of spanning) onFile?.(report);
      const whole =
        own?.name === name
          ? own.reports.map((report) => Object.assign(report, { parts: [name] }))
          : Array.from(entriesOfPart(part, job.keyring), checked);
      await onEntries?.([...whole, ...spanning].sort(byPath));
    }
  }
}

function amountOf(items: PlanItem[]): [bytes: number, files: number] {
  return [sum(items, bytesOfItem), sum(items, ({ type }) => Number(type === 'file'))];
}

/** Writes the parts of a share that are not there yet. By default its items are those of the plan. */
export async function runShare(
  set: SetJob,
  number: number,
  job: Job,
  hooks: ShareHooks = {},
  items = set.itemsOf('share', number),
): Promise<ShareOutcome> {
  // Where the drive has no locks, two tasks may both work, and the first part of each name holds.
  const locks = await waitForLock(set.work.pathOf(`share-${number}.lock`), job);
  try {
    const run = new ShareRun(set, number, items, job, hooks);
    await run.run(locks.reliable);
    return run;
  } finally {
    locks.release();
  }
}
