// The files in a set's folder that its index does not list. One is spare only where that can be shown.
import { accessSync, constants } from 'node:fs';
import { join } from 'node:path';
import { groupsOf } from '../../base/collections.js';
import { damage } from '../../base/errors.js';
import { onDisk } from '../../base/path-text.js';
import { someOf } from '../../base/wording.js';
import type { Archive } from '../archive.js';
import type { Encryption } from '../keys/encryption.js';
import type { LastCommit } from '../last-commit.js';
import { fromFile } from './open-part.js';
import { isListedPart } from './part-files.js';
import { isPartName, possibleParts, slotOf } from './places.js';
import { PART_ENDING, type PartRecord, type PartRow } from './records.js';
import { WorkFolder } from './work-folder.js';
import { mayHaveCounted } from './written-add.js';

export interface Stray {
  name: string;
  /** It may hold what no listed part does, or record a change that the index lacks. */
  isNeeded: boolean;
}

interface Knowledge {
  /** By default, the one that the index was opened with. */
  encryption?: Encryption;
  /** Whether a listed part can give all its files. By default, any that opens can. */
  isUsable?: (name: string) => boolean;
}

class Strays {
  private readonly bySlot: Map<string, PartRow[]>;
  private readonly families = new Map<string, PartRecord[]>();

  constructor(
    private readonly index: Archive,
    private readonly folder: string,
    private readonly known: Knowledge,
  ) {
    const slots = groupsOf(index.last.commit.root.set?.parts ?? [], ({ name }) => slotOf(name));
    this.bySlot = new Map(slots.map((rows) => [slotOf(rows[0]?.name ?? ''), rows]));
  }

  /** A part that was written again has all that its forerunner had, but for what was erased on purpose. */
  isNeeded(name: string): boolean {
    const path = join(this.folder, name);
    const [record, isRival] =
      fromFile(path, this.known.encryption, (last, file) => {
        const { part } = last.commit.root;
        // A resumed job may have put other files under the name of a part that it did not find.
        const row = this.bySlot
          .get(slotOf(part?.name ?? ''))
          ?.find((one) => one.name === part?.name);
        return [part, !!row && !isListedPart(file, last, row)] as const;
      }) ?? [];
    if (!record) {
      const isReplaced = this.familyAt(name).some(({ replaces }) => replaces.includes(name));
      return !isReplaced && (isPartName(name) || this.mayHideRecord(path));
    }
    if (record.set !== this.index.last.commit.root.set?.id) return false;
    const family = this.familyAt(record.name);
    const isHeir = family.some((listed) => record.replaces.includes(listed.name));
    return isRival || isHeir || family[0]?.job !== record.job;
  }

  private mayHideRecord(path: string): boolean {
    const { isEncrypted } = this.index.last.commit;
    const hidesIt = ({ commit, damage: faults }: LastCommit): boolean =>
      !commit.root.set && (faults.length > 0 || (isEncrypted && commit.isEncrypted));
    return fromFile(path, undefined, hidesIt) ?? false;
  }

  /** The listed parts in a part's slot, if they are all here and are all that came of it. Otherwise none. */
  private familyAt(name: string): PartRecord[] {
    const slot = slotOf(name);
    let family = this.families.get(slot);
    if (family) return family;
    const rows = this.bySlot.get(slot) ?? [];
    family = rows.flatMap((row) => this.recordOf(row) ?? []);
    const names = new Set(family.flatMap((one) => [one.name, ...one.replaces]));
    const hasGap = family.some(({ beside }) => beside.some((sibling) => !names.has(sibling)));
    if (hasGap || family.length < rows.length) family = [];
    this.families.set(slot, family);
    return family;
  }

  private recordOf(row: PartRow): PartRecord | undefined {
    const { encryption, isUsable } = this.known;
    if (isUsable && !isUsable(row.name)) return undefined;
    return fromFile(join(this.folder, row.name), encryption, (last, file) =>
      isListedPart(file, last, row) ? last.commit.root.part : undefined,
    );
  }
}

function looseIn(folder: string, encryption?: Encryption): Set<string> {
  try {
    const work = new WorkFolder(folder);
    return new Set(mayHaveCounted(work, encryption) ? [] : work.looseParts());
  } catch {
    // Only its owner may look into a job's folder.
    return new Set();
  }
}

/** Those that no unfinished job accounts for, or whose twins are ruined. A file with another ending counts only if it is needed. */
export function strayParts(index: Archive, folder: string, known: Knowledge = {}): Stray[] {
  const names = index.last.commit.root.set?.parts.map(({ name }) => name) ?? [];
  const listed = new Set(names);
  const unlisted = possibleParts(folder).filter((name) => !listed.has(name));
  if (unlisted.length === 0) return [];
  const knowledge = { encryption: index.encryption, ...known };
  const loose = looseIn(folder, knowledge.encryption);
  const weakSlots = new Set(names.filter((name) => known.isUsable?.(name) === false).map(slotOf));
  const strays = new Strays(index, folder, knowledge);
  return unlisted
    .filter((name) => !loose.has(name) || weakSlots.has(slotOf(name)))
    .map((name) => ({ name, isNeeded: strays.isNeeded(name) }))
    .filter(({ name, isNeeded }) => isNeeded || name.endsWith(PART_ENDING));
}

export function neededStrays(index: Archive, folder: string, known?: Knowledge): string[] {
  return strayParts(index, folder, known).flatMap(({ name, isNeeded }) => (isNeeded ? name : []));
}

/** A reader may be let into a folder without leave to list it. */
function canList(folder: string): boolean {
  try {
    accessSync(onDisk(folder), constants.R_OK);
    return true;
  } catch {
    return false;
  }
}

/** For a job that reads what the index lists. An ordinary archive has none. */
export function strayWarnings(index: Archive): string[] {
  const folder = index.partFiles?.folder;
  const needed = folder !== undefined && canList(folder) ? neededStrays(index, folder) : [];
  if (needed.length === 0) return [];
  return [
    `The index of ${folder} may be older than some of its parts. It does not list these, which may hold what no other part does: ${someOf(needed)}.`,
  ];
}

/** A change or a copy that went by this index would miss such parts, or undo what they record. */
export function requireNoNeededStrays(index: Archive): void {
  const [warning] = strayWarnings(index);
  if (warning === undefined) return;
  const advice =
    ' Bring back the newest index if you have it. A part that does not fit the set can be moved out, and extracted alone. ';
  throw damage([warning + advice, { advice: 'reindex' }]);
}
