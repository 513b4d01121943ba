// Which parts of a set some files need, and which of those are not here. That is no damage.
import type { AbsentParts } from '../contract/sets.js';
import { absentSentence } from '../engine/archive/set/part-files.js';
import { sum } from '../engine/base/collections.js';
import { type ArchiveInfo, ColdframeError, type PartInfo } from '../engine/index.js';
import type { EntryOutline } from '../engine/inspect/outline.js';
import type { PartStamps } from './parts.js';

interface Place {
  info: ArchiveInfo;
  partStamps: PartStamps;
}

/** A folder or link is restored from the index alone. */
export function partsHolding(entries: Iterable<EntryOutline | null>): string[] {
  const names = new Set<string>();
  let last: string[] = [];
  for (const entry of entries) {
    if (entry?.type !== 'file' || entry.parts === last) continue;
    for (const name of (last = entry.parts)) names.add(name);
  }
  return [...names].sort();
}

export function needsAbsentPart(entry: EntryOutline | null, stamps: PartStamps): boolean {
  return (
    entry?.type === 'file' &&
    entry.originalBytes > 0 &&
    entry.parts.some((name) => !(name in stamps))
  );
}

export function toRecall(parts: Pick<PartInfo, 'name' | 'bytes'>[]): AbsentParts | null {
  const names = parts.map(({ name }) => name);
  return names.length > 0 ? { names, bytes: sum(parts, ({ bytes }) => bytes) } : null;
}

export function partsNotHere({ info, partStamps }: Place): PartInfo[] {
  return info.set?.parts.filter(({ name }) => !(name in partStamps)) ?? [];
}

export function absentPartsOf(
  place: Place,
  entries: (EntryOutline | null)[],
): Required<AbsentParts> | null {
  const absent = partsNotHere(place);
  if (absent.length === 0) return null;
  const files = entries.filter((entry) => needsAbsentPart(entry, place.partStamps));
  const held = new Set(partsHolding(files));
  const needed = toRecall(absent.filter(({ name }) => held.has(name)));
  return needed && { ...needed, files: files.length };
}

class PartsNotHere extends Error {
  constructor(readonly absent: AbsentParts) {
    super('It needs parts that are not here.');
  }
}

export function requireNoneAbsent(absent: AbsentParts | null): void {
  if (absent) throw new PartsNotHere(absent);
}

/** The parts for whose lack a request failed. A plain read of one, as by Inspect, calls that damage. */
export function absenceIn(error: unknown, parts: PartInfo[] = []): AbsentParts | null {
  if (error instanceof PartsNotHere) return error.absent;
  if (!(error instanceof ColdframeError)) return null;
  const { absentParts, message, cause } = error;
  const behind = absenceIn(cause);
  if (behind) return behind;
  return toRecall(
    absentParts ?? parts.filter(({ name }) => message.includes(absentSentence(name))),
  );
}
