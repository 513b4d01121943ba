// Packs the files of mates together: each block has the same fragments from all of them, and nothing else.
import { sum } from '../../base/collections.js';
import type { Coder, FrameOutput } from '../../codecs/coder.js';
import { cutsBeforeOneFragment } from '../../formats/reads/mates.js';
import type { Region } from '../../layout/shape.js';
import type { Job } from '../job.js';
import { mateSetsOf } from '../plan/mates.js';
import { ReadingInStep } from '../read/reading-in-step.js';
import type { FilePart } from '../read/tasks.js';
import { stepsOfBlocks, stepsOfBytes, type WriteStep } from './code-in-order.js';
import { confirmationOf, type Attempt, type Ledger } from './ledger.js';
import type { PackedFile } from './packed-file.js';

const GROUP = 'in step';
const SHARES_FRAMES = 'It was coded together with its mates.';

/** A file that has changed is tried again alone, as it may well go on changing. */
export function sortOutMates(attempts: Attempt[]): { alone: Attempt[]; sets: Attempt[][] } {
  const sets = mateSetsOf(attempts.filter(({ failures, isAlone }) => !failures && !isAlone));
  const inSets = new Set(sets.flat());
  return { alone: attempts.filter((attempt) => !inSets.has(attempt)), sets };
}

function stepsOfParts(coder: Coder, file: PackedFile, parts: FilePart[]): WriteStep<unknown>[] {
  const { mode, regions } = file.plan;
  const common = { mode, shape: (regions[0] as Region).shape, group: GROUP };
  return stepsOfBytes(
    coder,
    file,
    parts.map(({ offset, buffer: bytes }) => ({ ...common, offset, length: bytes.length, bytes })),
  );
}

/** The coder must have no open block. Unless all of the files are kept, their frames are taken back. */
export async function* stepsInStep(
  set: Attempt[],
  coder: Coder,
  ledger: Ledger,
  { job, output }: { job: Job; output: FrameOutput },
): AsyncGenerator<WriteStep<unknown>[]> {
  const files = set.map((attempt) => ledger.fileFor(attempt));
  for (const file of files) file.note(SHARES_FRAMES);
  const inputs = set.map(({ plan }) => plan.input);
  const reading = new ReadingInStep(inputs, cutsBeforeOneFragment, job);
  let firstFrame = 0;
  yield [{ action: () => (firstFrame = output.nextFrame) }];
  for await (const block of reading.blocks()) {
    const steps = files.flatMap((file, index) => stepsOfParts(coder, file, block[index] ?? []));
    yield [...steps, ...stepsOfBlocks(coder.flush())];
    await job.advance(sum(block.flat(), ({ buffer }) => buffer.length));
  }

  const { outcomes } = reading;
  const areAllNew = set.every((attempt, index) => ledger.isNew(attempt, outcomes[index]));
  // Files with the same bytes must be parted, so that one can become the other's duplicate.
  const isAlone = areAllNew && new Set(outcomes).size < set.length;
  const areKept = areAllNew && !isAlone;
  const doneBefore = ledger.filesDone;
  const confirmations = set.flatMap((attempt, index) => {
    const [outcome, file] = [outcomes[index], (areKept && files[index]) || ledger.fileFor(attempt)];
    if (outcome) ledger.judge({ ...attempt, isAlone }, file, outcome, areKept);
    else ledger.again.push({ ...attempt, isUnique: true });
    return confirmationOf(file);
  });
  const rewind = areKept ? [] : [{ rewindTo: () => ledger.requireUnusedFrom(firstFrame) }];
  yield [...rewind, ...confirmations];
  await job.advance(0, ledger.filesDone - doneBefore);
}
