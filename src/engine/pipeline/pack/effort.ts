// How much work a job may spend on coding harder what no model takes. It follows from the plans
// alone, so that an archive's bytes depend on neither the clock nor the threads.
import { sum } from '../../base/collections.js';
import type { Shape } from '../../layout/shape.js';
import { bytesOf, regionsToCode, type PlannedFile } from '../plan/planned-file.js';

/** Nominal microseconds for each byte of a job: about a twentieth of what packing takes anyway. */
const WORK_PER_BYTE = 0.0005;
/**
 * A small job is over in a moment either way, so it gets this too. That fades out as it grows, and
 * as its plain bytes become too small a share of it to matter.
 */
const SMALL_JOB = { work: 800_000, endsAtBytes: 32 * 1024 * 1024, fullAtShare: 0.5 };

/** Nominal microseconds for each byte of a block. */
export interface Effort {
  /** Of headers, text and whatever else has no shape. */
  plain: number;
  /** Of samples, where Zstandard comes close to their model or codes a part of them. */
  shaped: number;
}

export const NO_EFFORT: Effort = { plain: 0, shaped: 0 };

/** A table of numbers may do better as plain text. */
const isPlain = ({ kind }: Shape): boolean => kind === 'bytes' || kind === 'decimals';

function plainBytesOf(plan: PlannedFile): number {
  const { size } = plan.input;
  // Such a plan lists only one of its regions.
  if (plan.allRegions) return 0;
  const shaped = regionsToCode(plan, size).filter(({ shape }) => !isPlain(shape));
  return Math.max(0, size - sum(shaped, ({ length }) => length));
}

export function effortFor(plans: PlannedFile[]): Effort {
  const jobBytes = Math.max(1, bytesOf(plans));
  const bonus = SMALL_JOB.work * Math.max(0, 1 - jobBytes / SMALL_JOB.endsAtBytes);
  const plainBytes = sum(plans, plainBytesOf) || jobBytes;
  const plainBonus = bonus * Math.min(1, plainBytes / jobBytes / SMALL_JOB.fullAtShare);
  const work = WORK_PER_BYTE * jobBytes;
  return { plain: (work + plainBonus) / plainBytes, shaped: (work + bonus) / jobBytes };
}

export function allowanceOf({ plain, shaped }: Effort, shape: Shape, bytes: number): number {
  // The model of reads finds repeats itself, and Zstandard never comes near it.
  if (shape.kind === 'reads') return 0;
  return bytes * (isPlain(shape) ? plain : shaped);
}
