// A page of reads, from any place in a file.
import { asBuffer } from '../base/bytes.js';
import { ColdframeError } from '../base/errors.js';
import type { ByteSource } from '../layout/byte-source.js';
import { readsIn, type PlacedRead } from './read-records.js';
import type { ReadPage, ReadRequest } from './views.js';

const MOST_READS = 1000;
const FIRST_LOOK_BYTES = 64 * 1024;
/** No read is looked for further away than this. */
const MOST_LOOK_BYTES = 32 * 1024 * 1024;

/** Up to `count` reads that start at or after `offset` or, for a negative count, before it. */
function readsNear(format: string, file: ByteSource, offset: number, count: number): PlacedRead[] {
  for (let reach = FIRST_LOOK_BYTES; ; reach *= 4) {
    const from = Math.max(0, offset - (count < 0 ? reach : 1));
    const to = Math.min(file.size, offset + reach);
    const edges = { isFirst: from === 0, isLast: to === file.size };
    const found: PlacedRead[] = [];
    for (const one of readsIn(format, asBuffer(file.read(from, Math.max(0, to - from))), edges)) {
      const placed = { ...one, start: from + one.start, end: from + one.end };
      if (count < 0 ? placed.start >= offset : found.length === count) break;
      if (count < 0 || placed.start >= offset) found.push(placed);
    }
    const isAll = reach >= MOST_LOOK_BYTES || (count < 0 ? edges.isFirst : edges.isLast);
    if (isAll || found.length >= Math.abs(count)) return found.slice(Math.min(count, 0));
  }
}

export function readPage(
  format: string,
  restored: ByteSource,
  original: ByteSource | null,
  { offset, count, step = 0 }: ReadRequest,
): ReadPage {
  const isWithin = (value: number, least: number, most: number): boolean =>
    Number.isSafeInteger(value) && value >= least && value <= most;
  if (
    !isWithin(offset, 0, Infinity) ||
    !isWithin(count, 1, MOST_READS) ||
    !isWithin(step, -MOST_READS, MOST_READS)
  )
    throw new ColdframeError('usage', `Ask for up to ${MOST_READS} reads, at a whole offset.`);

  const near = (file: ByteSource, at: number, wanted: number): PlacedRead[] =>
    readsNear(format, file, Math.min(at, file.size), wanted);
  const passed = step === 0 ? [] : near(restored, offset, step);
  const asked = (step < 0 ? passed[0]?.start : passed.at(-1)?.end) ?? offset;
  let found = near(restored, asked, count);
  // Past the last read, the page holds the last ones.
  if (found.length === 0) found = near(restored, asked, -count);
  const start = found[0]?.start ?? 0;
  return {
    start,
    end: found.at(-1)?.end ?? 0,
    bytes: restored.size,
    restored: found.map(({ read }) => read),
    original: original && near(original, start, count).map(({ read }) => read),
  };
}
