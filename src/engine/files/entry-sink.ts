import { byPath } from '../base/path-text.js';
import type { EntryHooks } from '../options.js';
import type { FileReport } from '../reports.js';
import { requireRoomFor } from '../runtime/entry-limit.js';

/** How many entries a job on a set takes at a time, where it does not go by parts. */
export const BATCH_ENTRIES = 20_000;

export type OnEntries = NonNullable<EntryHooks['onEntries']>;

/** Hands a job's entries to its `onEntries`, or else keeps them for its result. */
export class EntrySink {
  private readonly kept: FileReport[] = [];

  constructor(private readonly onEntries?: OnEntries) {}

  readonly take: OnEntries = (entries) => {
    if (this.onEntries) return entries.length > 0 ? this.onEntries(entries) : undefined;
    for (const entry of entries) this.kept.push(entry);
    requireRoomFor(this.kept.length);
  };

  /** Refuses at the start what there would be no room for at the end. */
  expect(files: number): void {
    if (!this.onEntries) requireRoomFor(files);
  }

  get entries(): FileReport[] {
    return this.kept.sort(byPath);
  }
}
