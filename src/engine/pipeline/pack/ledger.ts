import type { FileEntry } from '../../archive/catalog/entry.js';
import type { Omission } from '../../reports.js';
import type { PlannedFile } from '../plan/planned-file.js';
import type { Planner } from '../plan/planner.js';
import { ChangedInput, UnreadableInput, orUnreadable } from '../read/input-errors.js';
import type { ReadOutcome } from '../read/read-files.js';
import { CHANGED, storedWhole } from '../unwrap/refusal.js';
import type { WriteStep } from './code-in-order.js';
import { Duplicates } from './duplicates.js';
import { PackedFile } from './packed-file.js';

const READ_ATTEMPTS = 3;

export interface PackedFiles {
  files: PackedFile[];
  omitted: Omission[];
  measures: Record<string, number>;
}

export interface Attempt {
  plan: PlannedFile;
  /** How many readings have found the file changing. */
  failures: number;
  /** It is no longer suspected of being a duplicate. */
  isUnique?: boolean;
  /** It is not to be read in step with its mates. */
  isAlone?: boolean;
}

const nothingPacked = (): PackedFiles => ({ files: [], omitted: [], measures: {} });

function isAsExpected({ plan }: Attempt, outcome: ReadOutcome | undefined): outcome is string {
  return typeof outcome === 'string' && outcome === (plan.unwrapped?.sha256 ?? outcome);
}

/** The step that announces a file, if it has been accepted. */
export function confirmationOf(file: PackedFile): WriteStep<unknown>[] {
  return file.sha256 === undefined ? [] : [{ action: () => file.confirm() }];
}

/** Decides what becomes of each file that has been read: it is kept, read again or left out. */
export class Ledger {
  result = nothingPacked();
  /** The files that must be read once more, after all the others. */
  again: Attempt[] = [];
  private readonly duplicates: Duplicates;

  constructor(
    private readonly planner: Planner,
    held: Map<string, FileEntry> | undefined,
    private readonly announce: (file: PackedFile) => void,
    private readonly omitsTimes: boolean,
  ) {
    this.duplicates = new Duplicates(held);
  }

  get filesDone(): number {
    return this.result.files.length + this.result.omitted.length;
  }

  startBatch(plans: PlannedFile[]): PackedFiles {
    this.again = plans.map((plan) => ({ plan, failures: 0 }));
    return (this.result = nothingPacked());
  }

  /** Each file holds the ledger, which would keep all the others alive. */
  clear(): void {
    this.duplicates.clear();
    this.result = nothingPacked();
  }

  fileFor({ plan }: Attempt): PackedFile {
    return new PackedFile(plan, this.announce, this.omitsTimes);
  }

  /** Whether to hash a file before any of it is coded. It must be asked only once of each. */
  suspects({ plan, isUnique, failures }: Attempt): boolean {
    return !isUnique && !failures && this.duplicates.suspects(plan);
  }

  /** Whether a file has been read unchanged, and is like none before it. */
  isNew(attempt: Attempt, outcome: ReadOutcome | undefined): boolean {
    return isAsExpected(attempt, outcome) && !this.duplicates.originalOf(outcome);
  }

  /** Says whether to keep the bytes of a file whose reading has ended. */
  judge(attempt: Attempt, file: PackedFile, outcome: ReadOutcome, isCoded: boolean): boolean {
    if (outcome instanceof UnreadableInput || !isAsExpected(attempt, outcome)) {
      this.retryOrOmit(attempt, outcome instanceof UnreadableInput ? outcome : new ChangedInput());
      return false;
    }
    const original = attempt.plan.input.size > 0 ? this.duplicates.originalOf(outcome) : undefined;
    if (!original && !isCoded) {
      this.again.push({ ...attempt, isUnique: true });
      return false;
    }
    file.accept(outcome, original);
    if (!original) this.duplicates.add(outcome, file);
    this.result.files.push(file);
    return !original;
  }

  /** Frames that are taken back get other bytes under the same numbers, so no file may use them. */
  requireUnusedFrom(frame: number): number {
    const user = this.result.files.find((file) => file.usesFramesFrom(frame));
    if (user) throw new Error(`frames of ${user.path} were about to be taken back`);
    return frame;
  }

  private retryOrOmit({ plan, failures }: Attempt, fault: UnreadableInput): void {
    // A file that changes no longer fits its recipes, so it is tried again whole.
    const { unwrapped } = plan;
    const input = unwrapped?.file ?? plan.input;
    if (fault instanceof ChangedInput && failures + 1 < READ_ATTEMPTS) {
      const renewed = orUnreadable(() => input.renewed?.() ?? input);
      if (renewed instanceof UnreadableInput) fault = renewed;
      else {
        const whole = this.planner.planOne(renewed);
        const next = unwrapped ? storedWhole(whole, CHANGED) : whole;
        return void this.again.push({ plan: next, failures: failures + 1 });
      }
    }
    this.result.omitted.push({ path: input.attributes.path, reason: fault.message, missing: true });
  }
}
