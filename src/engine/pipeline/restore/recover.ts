import type { Archive } from '../../archive/archive.js';
import type { FileEntry } from '../../archive/catalog/entry.js';
import { groupsOf, sum } from '../../base/collections.js';
import { THREADS_PER_HASH } from '../../runtime/hash-threads.js';
import { DraftFile } from '../../store/draft-file.js';
import type { Job } from '../job.js';
import { mostBatchWeight, recoverInBatches, weightOf } from './batches.js';
import { setsInStep } from './frames-in-step.js';
import { inFrameOrder, type Recovery, type RecoveryTarget } from './recovery.js';
import { writePartsTask } from './stream-tasks.js';
import { streamInOrder, type FileOutput } from './streams.js';

function outputTo(target: RecoveryTarget, entry: FileEntry, job: Job): FileOutput {
  const order = target.draftFor?.(entry);
  if (!order) return { end: (recovery) => target.done(recovery) };
  const draft = new DraftFile(order);
  return {
    write: (parts) => draft.writeThrough(parts, (request) => job.pool.run(writePartsTask, request)),
    end(recovery) {
      if (recovery.damage) draft.discard();
      target.done({ ...recovery, draft: recovery.damage ? undefined : draft.finish() });
    },
    abandon: () => draft.discard(),
  };
}

/** One file's hash and writes keep only a few decoders busy, so long files go several at a time. */
async function recoverInStreams(
  archive: Archive,
  sets: FileEntry[][],
  job: Job,
  target: RecoveryTarget,
): Promise<void> {
  const weightOfSet = (set: FileEntry[]): number => sum(set, weightOf);
  const total = sum(sets, weightOfSet);
  const heaviest = sets.reduce((most, set) => Math.max(most, weightOfSet(set)), 1);
  const count = Math.max(
    1,
    Math.min(Math.floor(total / heaviest), Math.ceil(job.threads / THREADS_PER_HASH)),
  );
  let passed = 0;
  const streams = groupsOf(sets, (set) =>
    Math.floor((count * ((passed += weightOfSet(set)) - weightOfSet(set) / 2)) / (total + 1)),
  );
  let failure: { error: unknown } | undefined;
  const open = (entry: FileEntry): FileOutput => {
    if (failure) throw failure.error;
    return outputTo(target, entry, job);
  };
  // Every stream must have ended before the archive is closed.
  await Promise.all(
    streams.map((some) =>
      streamInOrder(archive, some, job, open, 1 / count).catch(
        (error: unknown) => (failure ??= { error }),
      ),
    ),
  );
  if (failure) throw failure.error;
}

/** Decodes and checks files, in about the order of their frames. Damage to one does not stop the rest. */
export async function recoverFiles(
  archive: Archive,
  entries: FileEntry[],
  job: Job,
  target: RecoveryTarget,
): Promise<void> {
  const onGpu = job.dispatcher.recoversOnGpu;
  await job.advance();
  job.pool.expect(sum(entries, weightOf), entries.length);
  const mostWeight = mostBatchWeight(entries, job);
  const [short, long]: [FileEntry[], FileEntry[][]] = [[], []];
  for (const set of setsInStep(inFrameOrder(entries))) {
    const entry = set[0] as FileEntry;
    if (weightOf(entry) > mostWeight || set.length > 1) long.push(set);
    else short.push(entry);
  }
  const noting: RecoveryTarget = {
    draftFor: target.draftFor?.bind(target),
    done(recovery) {
      // The GPU's word alone does not count.
      if (recovery.damage && !(onGpu && job.dispatcher.hasUsedGpu)) job.noteDamage();
      target.done(recovery);
    },
  };
  await recoverInBatches(archive, short, job, noting);
  await recoverInStreams(archive, long, job, noting);
}

/** As `recoverFiles`, but hands all the bytes to this thread, one file after another. */
export function streamFiles(
  archive: Archive,
  entries: FileEntry[],
  job: Job,
  open: (entry: FileEntry) => FileOutput,
): Promise<void> {
  job.pool.expect(sum(entries, weightOf));
  const alone = inFrameOrder(entries).map((entry) => [entry]);
  return streamInOrder(archive, alone, job, (entry) => {
    const output = open(entry);
    return {
      ...output,
      end(recovery) {
        if (recovery.damage) job.noteDamage();
        return output.end(recovery);
      },
    };
  });
}

/**
 * As `recoverFiles`, but the GPU may do the work. Its word alone never declares a file damaged: the
 * CPU does that file again, and the rest.
 */
export async function recoverFilesOnAnyDevice(
  archive: Archive,
  entries: FileEntry[],
  job: Job,
  target: RecoveryTarget,
): Promise<void> {
  const { dispatcher } = job;
  const doubted: FileEntry[] = [];
  const draftFor = target.draftFor?.bind(target);
  const done = (recovery: Recovery): void => {
    if (!recovery.damage || !dispatcher.hasUsedGpu) return target.done(recovery);
    dispatcher.recoversOnGpu = false;
    doubted.push(recovery.entry);
  };
  dispatcher.recoversOnGpu = true;
  try {
    await dispatcher.measure(() => recoverFiles(archive, entries, job, { draftFor, done }));
  } finally {
    dispatcher.recoversOnGpu = false;
  }
  await recoverFiles(archive, doubted, job, {
    draftFor,
    done(recovery) {
      if (!recovery.damage)
        dispatcher.giveUpGpu('a file that the GPU recovered did not match its SHA-256');
      target.done(recovery);
    },
  });
}
