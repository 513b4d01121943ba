// Writes one part again: as one part, or as several where one would exceed its size.
import { join } from 'node:path';
import type { Archive } from '../../../archive/archive.js';
import { isFile, type Content, type Entry } from '../../../archive/catalog/entry.js';
import { isContentOnly } from '../../../archive/catalog/wrapping.js';
import type { Encryption } from '../../../archive/keys/encryption.js';
import { withArchive } from '../../../archive/open-archive.js';
import { partNameOf, type PartRecord } from '../../../archive/set/records.js';
import type { WorkFolder } from '../../../archive/set/work-folder.js';
import { draftDestination } from '../../../archive/writing/new-destination.js';
import { sum } from '../../../base/collections.js';
import { ColdframeError, alreadyExists } from '../../../base/errors.js';
import { pathText, type PathText } from '../../../base/path-text.js';
import { claimOf } from '../../../pipeline/commit/unfinished-job.js';
import { writingTo, type Writing } from '../../../pipeline/commit/write-commit.js';
import type { Job } from '../../../pipeline/job.js';
import { PartFull } from '../../../pipeline/sets/part-draft.js';
import { coveredBytesWithin } from '../../../pipeline/sets/part-room.js';
import { putInPlace, summaryOf, type PartSummary } from '../../../pipeline/sets/part-summary.js';
import { PRIVATE, inheritAccess } from '../../../store/access.js';
import { accessOfCopy } from '../../copy-place.js';
import {
  framesOfEntry,
  surveyFrames,
  taintedFrames,
  type FrameSurvey,
} from '../../remove/removal-plan.js';
import { verifyAllVersions } from '../../remove/rewrite.js';
import { Transplant } from '../../remove/transplant.js';
import {
  cargoOf,
  entriesOf,
  frameBytesOf,
  halvesOf,
  notesOf,
  type Cargo,
  type Edit,
  type Item,
} from './cargo.js';
import { RESTORED_FRAME, cutInTwo, originOf } from './cut-file.js';

/** What is to become of the parts that are written again. */
export interface Change {
  edit?: Edit;
  encryption?: Encryption;
  /** The least repair data. A part that has more keeps it. */
  parity?: number;
}

/** Where one job puts its new parts. */
export interface Target {
  work: WorkFolder;
  /** Of the job. A copy is a set of its own, and has this for its id too. */
  id: string;
  isCopy: boolean;
  warnings: string[];
  /** How many parts it has written for each commit, share and place. */
  written: Map<string, number>;
}

export interface Rewritten {
  parts: PartSummary[];
  /** By the path of the whole file, the pieces as the old part had them. */
  oldPieces: Map<PathText, Content>;
  recoded: PathText[];
}

export class OldPart {
  private readonly usedFrames = new Set<number>();

  private constructor(
    private readonly part: Archive,
    private readonly record: PartRecord,
    private readonly cargo: Cargo,
    private readonly frames: FrameSurvey,
    private readonly edit: Edit,
    private readonly job: Job,
  ) {
    for (const entry of part.catalog.entries())
      for (const frame of framesOfEntry(entry)) this.usedFrames.add(frame);
  }

  static async survey(part: Archive, edit: Edit, job: Job): Promise<OldPart> {
    const { record } = summaryOf(part);
    const cargo = cargoOf(part, record, edit);
    part.requireSound();
    return new OldPart(part, record, cargo, await surveyFrames(part, job), edit, job);
  }

  /** The files that share frames with what is erased. */
  get recoded(): PathText[] {
    const { items } = this.cargo;
    const tainted = this.taintedFor(items);
    return items.flatMap(({ path, entry }) =>
      entry && framesOfEntry(entry).some((frame) => tainted.has(frame)) ? [path] : [],
    );
  }

  async rewrite(change: Change, target: Target): Promise<Rewritten> {
    const { part, record } = this;
    const { room } = this.sizeFor(change);
    const slot = partNameOf(record, '');
    const nameAt = (ordinal: number): string =>
      partNameOf(record, `${String(ordinal).padStart(2, '0')}-${target.id}`);
    const parts: PartSummary[] = [];
    for (let waiting = [this.cargo.items], items; (items = waiting.shift());) {
      const ordinal = (target.written.get(slot) ?? 0) + 1;
      // Each names its neighbours, which is enough to show any gap among them.
      const beside = [
        ...record.beside,
        ...parts.slice(-1).map(({ row }) => row.name),
        ...(waiting.length > 0 ? [nameAt(ordinal + 1)] : []),
      ];
      const name = beside.length > 0 ? nameAt(ordinal) : partNameOf(record, target.id);
      const next: PartRecord = {
        ...record,
        ...notesOf(items),
        ...{ name, beside, replaces: [...record.replaces, record.name] },
        set: target.isCopy ? target.id : record.set,
      };
      const written = await this.writeIfItFits(items, next, change, target);
      if (written) target.written.set(slot, ordinal);
      if (written) parts.push(written);
      else waiting = [...(await this.divided(items, room, target)), ...waiting];
    }
    const oldPieces = new Map(
      record.pieces.map(({ path, entry }) => [pathText(path), part.file(pathText(entry)).content]),
    );
    return { parts, oldPieces, recoded: this.recoded };
  }

  /** `room` is what its repair data leaves of a part. */
  private sizeFor(change: Change): { parity: number; room: number } {
    const parity = Math.max(this.part.last.commit.root.parity, change.parity ?? 0);
    return { parity, room: coveredBytesWithin(this.record.partSize, parity) };
  }

  /** A frame is copied only if it holds nothing of what is erased, or of what goes into another part. */
  private taintedFor(items: Item[]): Set<number> {
    if (items === this.cargo.items && !this.cargo.isEdited) return new Set();
    const entries = items.flatMap(({ entry }) => entry ?? []);
    const kept = new Set(entries.flatMap(framesOfEntry));
    const left = [...this.usedFrames].filter((frame) => !kept.has(frame));
    return taintedFrames(this.frames, [...left, RESTORED_FRAME], entries);
  }

  /** Only a file that would not fit alone is cut, and its neighbours then go with its halves. */
  private async divided(items: Item[], room: number, { warnings }: Target): Promise<Item[][]> {
    const at = items.length === 1 ? 0 : items.findIndex((one) => frameBytesOf(one) > room);
    const item = items[at];
    const entry = item?.entry;
    const hasOtherCut = items.some((one) => one.cutFrom && one !== item);
    if (!item || !entry || !isFile(entry) || entry.content.size < 2 || hasOtherCut) {
      if (items.length > 1) return halvesOf(items);
      const message = `What ${this.part.path} records of ${item?.path ?? 'its set'} would no longer fit a part.`;
      throw new ColdframeError('failed', message);
    }
    if (isContentOnly(entry.content))
      warnings.push(
        `${item.path} now lies in pieces, and the set no longer records the gzip file that it came from.`,
      );
    const [first, second] = await cutInTwo(this.part, { ...item, entry }, this.job);
    return [
      [...items.slice(0, at), first],
      [second, ...items.slice(at + 1)],
    ];
  }

  private async writeIfItFits(
    items: Item[],
    record: PartRecord,
    change: Change,
    target: Target,
  ): Promise<PartSummary | undefined> {
    const { part, job } = this;
    const { work, isCopy, warnings } = target;
    const { parity, room } = this.sizeFor(change);
    if (sum(items, frameBytesOf) > room) return undefined;

    const draft = work.draftOf(record.name);
    const access = isCopy ? accessOfCopy(part.store) : PRIVATE;
    const destination = draftDestination(work.storage, draft, {
      ...claimOf('part'),
      access,
      encryption: change.encryption,
    });
    const write = async (writing: Writing): Promise<void> => {
      await this.commit(writing, items, record, parity, room);
      if (!isCopy && writing.latest)
        warnings.push(...inheritAccess(writing.latest.store, part.path, part.store.stats()));
    };
    try {
      await writingTo(destination, job, write, false);
    } catch (error) {
      if ((error as Error).cause instanceof PartFull) return undefined;
      throw error;
    }
    warnings.push(...destination.warnings);
    const path = join(work.folder, record.name);
    if (!(await putInPlace(work, draft, record.name))) throw alreadyExists(path);
    return withArchive(path, { keyring: job.keyring }, summaryOf);
  }

  private async commit(
    writing: Writing,
    items: Item[],
    record: PartRecord,
    parityPercent: number,
    room: number,
  ): Promise<void> {
    const { part, job } = this;
    const transplant = new Transplant({ ...this.frames, tainted: this.taintedFor(items) }, job);
    job.pool.expect(part.catalog.totals.originalBytes);
    writing.isLast = false;
    const pending = writing.begin();
    const entries: Entry[] = await transplant
      .move(originOf(part, items), entriesOf(items, this.cargo), pending.writer)
      .finally(() => transplant.close());
    if (pending.writer.bytes > room) throw new PartFull();
    const { time, requires } = part.last.commit.root;
    const written = await pending.complete({
      ...{ entries, time, requires, parityPercent, part: record },
      omitted: items.flatMap(({ omission }) => omission ?? []),
      sources: this.edit.sources(part.catalog.sources),
    });
    if (written.last.length > record.partSize) throw new PartFull();
    await verifyAllVersions(written, [entries], job);
  }
}
