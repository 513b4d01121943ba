// Which parts of a set some files are read from, and which of those are not here.
import type { Archive } from '../archive/archive.js';
import { allExtents, type Entry } from '../archive/catalog/entry.js';
import { absentSentence } from '../archive/set/part-files.js';
import { ColdframeError } from '../base/errors.js';
import { absentPartsSentence } from '../part-words.js';
import type { NeededPart } from '../reports.js';

/** The index holds all of a folder, a link or an empty file. */
function partsToRead({ content, parts }: Entry): string[] {
  return parts && content && allExtents(content).length > 0 ? parts : [];
}

/** Counts the files that need each part. It looks once at whether a part is here. */
export class PartNeeds {
  private readonly files = new Map<string, number>();
  private readonly presence = new Map<string, boolean>();

  constructor(private readonly archive: Archive) {}

  static of(archive: Archive, entries: Iterable<Entry>): PartNeeds {
    const needs = new PartNeeds(archive);
    if (archive.set) for (const entry of entries) needs.note(entry);
    return needs;
  }

  /** Returns the first of its parts that is absent. */
  note(entry: Entry): string | undefined {
    const names = partsToRead(entry);
    for (const name of names) this.files.set(name, this.filesOf(name) + 1);
    return names.find((name) => !this.isHere(name));
  }

  filesOf(name: string): number {
    return this.files.get(name) ?? 0;
  }

  /** In the order of the set. */
  get needed(): NeededPart[] {
    return (this.archive.set?.parts ?? [])
      .filter(({ name }) => this.files.has(name))
      .map(({ name, bytes }) => ({
        ...{ name, bytes },
        ...{ files: this.filesOf(name), present: this.isHere(name) },
      }));
  }

  get absent(): NeededPart[] {
    return this.needed.filter(({ present }) => !present);
  }

  private isHere(name: string): boolean {
    const isHere = this.presence.get(name) ?? !!this.archive.partFiles?.isHere(name);
    this.presence.set(name, isHere);
    return isHere;
  }
}

function absence(subject: string, absentParts: NeededPart[]): ColdframeError {
  const error = new ColdframeError('failed', absentPartsSentence(subject, absentParts));
  return Object.assign(error, { absentParts });
}

/** For a job that gives all of the entries or none. */
export function requireParts(archive: Archive, entries: Iterable<Entry>, subject: string): void {
  const { absent } = PartNeeds.of(archive, entries);
  if (absent.length > 0) throw absence(subject, absent);
}

/** What to say instead, if a read of a range of a file failed only for lack of a part. */
export function absenceBehind(
  fault: ColdframeError,
  archive: Archive,
  entry: Entry,
): ColdframeError | undefined {
  const { needed } = PartNeeds.of(archive, [entry]);
  const met = needed.find(({ name }) => fault.message.includes(absentSentence(name)));
  return met && absence(`Reading ${entry.path}`, [{ ...met, present: false }]);
}
