import type { ArchiveSummary, KindSizes } from '../contract/archive.js';
import { bytesAtCommit } from '../engine/files/commit-size.js';
import { type ArchiveInfo, DATA_KINDS, type DataKind, type Omission } from '../engine/index.js';
import { oldPartsIn } from '../engine/archive/set/old-parts.js';
import { sourcesAround } from '../engine/pipeline/scan/archive-place.js';
import { absentPartsOf } from './absent-parts.js';
import { changedIn, checksIn, isKnownDamaged, type OpenArchive } from './open-commit.js';
import { listOf, pathListOf } from './name-lists.js';
import { shownSet } from './parts.js';
import { omissionsOf } from './window-words.js';

/** The catalog's facts, with the omissions and the damage that only a job has seen. */
export function knownInfoOf({ info, record, copy }: OpenArchive): ArchiveInfo {
  return {
    ...info,
    omitted: [...info.omitted, ...record.lateOmissions],
    damage: copy.damage.length > 0 ? copy.damage : info.damage,
  };
}

export function summaryOf(open: OpenArchive): Omit<ArchiveSummary, 'setFolder'> {
  const { entries, record, copy } = open;
  const { omitted, damage, ...facts } = knownInfoOf(open);
  const sums = { modelBytes: 0, payloadBytes: 0 };
  const checks = { identical: 0, 'content-matched': 0, damaged: 0, unchecked: 0 };
  const kinds = new Map<DataKind, KindSizes>();
  const damagedFiles: string[] = [];
  const warned: Omission[] = [];
  const skipped = new Map(omitted.filter(({ missing }) => missing).map((one) => [one.path, one]));
  const outdated: Omission[] = [];

  for (const file of entries) {
    if (file.type !== 'file') continue;
    const { path, kind, check, warnings } = file;
    let sizes = kinds.get(kind);
    if (!sizes) kinds.set(kind, (sizes = { kind, originalBytes: 0, frameBytes: 0 }));
    sizes.originalBytes += file.originalBytes;
    sizes.frameBytes += file.frameBytes;
    sums.modelBytes += file.modelBytes;
    sums.payloadBytes += file.payloadBytes;
    checks[check]++;
    // Even a look in an empty map would hash every path.
    const omission = skipped.size > 0 && skipped.get(path);
    if (omission && skipped.delete(path)) outdated.push(omission);
    if (check === 'damaged') damagedFiles.push(path);
    else if (warnings.length > 0) warned.push({ path, reason: warnings.join(' '), missing: false });
  }

  const checked = checksIn(open);
  const changed = changedIn(open.info, record);
  const locations = record.sources.map(([, location]) => location);
  return {
    ...facts,
    ...sums,
    set: facts.set && shownSet(facts.set, copy, open.partStamps),
    absent: absentPartsOf(open, entries),
    oldParts: listOf(oldPartsIn(facts.archive)),
    checks,
    kinds: DATA_KINDS.flatMap((kind) => kinds.get(kind) ?? []),
    damage: listOf(damage.map(({ what }) => what)),
    damagedFiles: pathListOf(damagedFiles),
    commitBytes: bytesAtCommit(open.info),
    skipped: omissionsOf([...skipped.values()]),
    outdated: omissionsOf(outdated),
    excluded: omissionsOf(omitted.filter(({ missing }) => !missing)),
    warned: omissionsOf(warned),
    packed: record.packed,
    changed: pathListOf([...new Set(changed.map(({ path }) => path))]),
    changedAt: pathListOf(changed.flatMap(({ place }) => place ?? [])),
    inside: sourcesAround(locations, facts.archive),
    checkup: checked ? { time: checked.time } : null,
    damaged: isKnownDamaged(open),
    doubted: copy.doubted,
    protection: copy.protection,
    uncommittedBytes: copy.uncommittedBytes,
  };
}
