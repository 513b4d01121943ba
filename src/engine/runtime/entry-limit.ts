import { ColdframeError } from '../base/errors.js';
import { grouped } from '../base/wording.js';

/** The heap that a job needs for each entry: its paths, its hash and its report. */
const ENTRY_BYTES = 1400;
/** Any heap holds this many, so most jobs need not ask. */
const FEW_ENTRIES = 50_000;

let mostEntries: number | undefined;

export function roomForEntries(): number {
  return (mostEntries ??= Math.floor(
    process.getBuiltinModule('node:v8').getHeapStatistics().heap_size_limit / ENTRY_BYTES,
  ));
}

/** A full heap ends the process with no word to the user, so a job refuses such work at its start. */
export function requireRoomFor(entries: number, weight = 1): void {
  if (entries * weight <= FEW_ENTRIES || entries * weight <= roomForEntries()) return;
  throw new ColdframeError(
    'failed',
    `One job has room for ${grouped(Math.floor(roomForEntries() / weight))} files, and this is more. Take a folder at a time or a set of parts, ` +
      'or give the command line more memory with NODE_OPTIONS=--max-old-space-size=MEGABYTES.',
  );
}
