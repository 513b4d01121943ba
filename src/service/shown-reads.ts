import { isDeepStrictEqual } from 'node:util';
import type { ReadPage, ReadWindow, SequenceRead } from '../contract/inspect.js';

/** The columns of a page that are in view. A read may be millions of bases long. */
export function shownReads(page: ReadPage, from: number, length: number): ReadWindow {
  const { restored, original } = page;
  const cut = ({ name, bases, qualities }: SequenceRead): SequenceRead => ({
    name: name.slice(0, length),
    bases: bases.slice(from, from + length),
    qualities: qualities.slice(from, from + length),
  });
  const rows = Array.from(
    { length: Math.max(restored.length, original?.length ?? 0) },
    (_, at) => ({
      length: Math.max(restored[at]?.bases.length ?? 0, original?.[at]?.bases.length ?? 0),
      differs: original !== null && !isDeepStrictEqual(restored[at], original[at]),
    }),
  );
  return { ...page, restored: restored.map(cut), original: original && original.map(cut), rows };
}
