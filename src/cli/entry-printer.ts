import { setImmediate } from 'node:timers/promises';
import { ColdframeError } from '../engine/base/errors.js';
import { byPath } from '../engine/base/path-text.js';
import { withOmissions } from '../engine/files/file-report.js';
import type { FileReport, Omission } from '../engine/index.js';
import type { Outcome } from './command.js';
import { printJsonEntries, printLines } from './output.js';
import { fileTable, type Widths } from './tables.js';

/** Up to so many entries wait for the end of their job, and are printed in path order. */
const MOST_HELD = 10_000;
const CLEAR_LINE = '\r\x1b[K';

export interface EntryForm {
  json?: boolean;
  quiet?: boolean;
  /** Which entries the table has. By default there is no table. */
  isRow?: (entry: FileReport) => boolean;
  /** The job has no other purpose, and so ends when nobody reads on. */
  onlyPrints?: boolean;
  /** For a job that does not watch it itself. */
  signal?: AbortSignal;
}

/** Takes the entries of a job on a set. Where they are many, it prints them as they come. */
export class EntryPrinter {
  private held: FileReport[] | undefined = [];
  private readonly widths: Widths = new Map();
  private failure?: { error: unknown };

  constructor(private readonly form: EntryForm) {}

  readonly onEntries = async (entries: FileReport[]): Promise<void> => {
    const due = this.held?.concat(entries) ?? entries;
    this.held = this.held && due.length <= MOST_HELD ? due : undefined;
    if (this.held || this.failure) return;
    await this.print(due).catch((error: unknown) => {
      if (this.form.onlyPrints) throw error;
      this.failure = { error };
    });
    // Writing to a file lets no signal in.
    await setImmediate();
    if (this.form.signal?.aborted) throw new ColdframeError('cancelled', 'Cancelled.');
  };

  /** The outcome of a result, with the entries that are still to be printed. */
  outcomeOf<Result extends { entries: FileReport[]; omitted: Omission[] }>(
    result: Result,
    describe: (result: Result) => Outcome,
  ): Outcome {
    const { held = [], failure, form } = this;
    const sorted = held.sort(byPath);
    const own = form.onlyPrints ? sorted : withOmissions(sorted, result.omitted);
    const outcome = describe(own.length > 0 ? { ...result, entries: own } : result);
    return { ...outcome, printFailure: failure };
  }

  private async print(entries: FileReport[]): Promise<void> {
    const { json, quiet, isRow } = this.form;
    if (!json && (quiet || !isRow)) return;
    // The progress bar comes back by itself.
    if (process.stdout.isTTY && process.stderr.isTTY) process.stderr.write(CLEAR_LINE);
    if (json) await printJsonEntries(entries);
    else if (isRow) await printLines(fileTable(entries.filter(isRow), this.widths));
  }
}
