// One part in the making: what it has taken, and how much room is left.
import { decode } from 'cborg';
import type { Entry } from '../../archive/catalog/entry.js';
import type { EntryRow } from '../../archive/catalog/entry-row.js';
import type { PartRecord, PieceRecord } from '../../archive/set/records.js';
import type { CommitWriter } from '../../archive/writing/commit-writer.js';
import { sum } from '../../base/collections.js';
import { ColdframeError } from '../../base/errors.js';
import { byPath, parentOf, pathBytes, pathText, type PathText } from '../../base/path-text.js';
import { joined } from '../../base/ranges.js';
import type { FrameOutput } from '../../codecs/coder.js';
import { reportOf } from '../../files/file-report.js';
import type { FileReport, Omission } from '../../reports.js';
import { merged } from '../commit/intake.js';
import type { Job } from '../job.js';
import type { PackedFiles } from '../pack/ledger.js';
import type { PackedFile } from '../pack/packed-file.js';
import { Packer, type PackerSetup } from '../pack/packer.js';
import { inCodingOrder, type PlannedFile } from '../plan/planned-file.js';
import type { Planner } from '../plan/planner.js';
import { ContentNames } from '../unwrap/content-names.js';
import { unwrapFiles } from '../unwrap/unwrap.js';
import { Demands, listingBytes, noteBytes } from './part-room.js';
import { isSourceItem, stampOfHandle } from './plan-items.js';
import type { Share, Unit } from './share.js';

/** More was written than the part has room for. */
export class PartFull extends ColdframeError {
  constructor() {
    super('failed', 'A part has grown past its size.');
  }
}

export interface DraftSetup {
  job: Job;
  share: Share;
  planner: Planner;
  writer: CommitWriter;
  /** How far frames and listings may reach. */
  limit: number;
  caution: number;
  omitsTimes: boolean;
  onFile?: (file: FileReport) => void;
}

/** Frames that have been written, and that can be taken back until they are kept. */
export interface Attempt extends PackedFiles {
  firstFrame: number;
  bytes: number;
}

export class PartDraft {
  readonly demands: Demands;
  readonly capacity: number;
  readonly pieces: PieceRecord[] = [];
  readonly omitted: Omission[] = [];
  /** By item, the stamps of the sources that were no longer as planned when they were read. */
  readonly stamps: Record<number, string> = {};
  private readonly units: Unit[] = [];
  private readonly files: PackedFile[] = [];
  private readonly others = new Map<PathText, Entry>();
  private listed = 0;
  private packer?: Packer;
  private isSure = true;

  constructor(readonly setup: DraftSetup) {
    this.demands = new Demands(setup.caution);
    this.capacity = this.room;
  }

  get room(): number {
    const { limit, writer, caution } = this.setup;
    return limit - writer.bytes - caution * this.listed;
  }

  /** Takes units that are sure to fit. It throws `PartFull` if they do not after all. */
  async take(units: Unit[]): Promise<void> {
    this.isSure = true;
    this.list(units);
    this.record(units, await this.pack(units));
  }

  /** Codes the units, or other plans in their place. If there is no room, it leaves the part as it was. */
  async attempt(units: Unit[], plans?: PlannedFile[]): Promise<Attempt | undefined> {
    const { writer, caution } = this.setup;
    const [firstFrame, room] = [writer.nextFrame, this.room];
    this.isSure = false;
    try {
      const packed = await this.pack(units, plans);
      const listing = sum(packed.files, (file) => listingBytes(file.entry()));
      const bytes = room - this.room + caution * listing;
      if (bytes <= room) return { ...packed, firstFrame, bytes };
    } catch (error) {
      if (!(error instanceof PartFull)) throw error;
    }
    await this.takeBack({ firstFrame });
    return undefined;
  }

  async takeBack({ firstFrame }: Pick<Attempt, 'firstFrame'>): Promise<void> {
    // Its coders have learnt what is no longer there.
    await this.close();
    await this.setup.writer.rewind(firstFrame);
  }

  /** The units are then done. */
  keep(units: Unit[], attempt: PackedFiles): void {
    this.list(units);
    for (const file of attempt.files) this.announce(file);
    this.record(units, attempt);
  }

  /** The unit that it is a piece of goes on in the next part. */
  keepPiece(unit: Unit, attempt: Attempt): void {
    this.repeatFoldersAbove(unit);
    this.keep([], attempt);
  }

  async close(): Promise<void> {
    await this.packer?.close();
    this.packer = undefined;
  }

  get doneUnits(): number {
    return this.units.length;
  }

  entries(): Entry[] {
    return [...this.others.values(), ...this.files.map((file) => file.entry())].sort(byPath);
  }

  /** Of what the part is to speak for in the set. */
  reports(): FileReport[] {
    const others = [...this.others.values()].filter(({ isRepeated }) => !isRepeated);
    return [
      ...others.map((entry) => reportOf(entry, { check: 'identical' })),
      ...this.files.filter((file) => !this.isPiece(file)).map((file) => file.report()),
    ];
  }

  notes(): Pick<PartRecord, 'items' | 'pieces' | 'restated' | 'cleared'> & { omitted: Omission[] } {
    const items = this.units.map(({ item }) => item);
    return {
      items: joined(this.units.map(({ index }) => [index, index + 1])),
      pieces: this.pieces,
      restated: items.flatMap((item) =>
        item.type === 'restated' ? [decode(Buffer.from(item.row, 'base64')) as EntryRow] : [],
      ),
      cleared: items.flatMap(({ type, path }) => (type === 'cleared' ? [pathBytes(path)] : [])),
      omitted: merged(this.omitted),
    };
  }

  private isPiece({ path }: PackedFile): boolean {
    return this.pieces.some(({ entry }) => pathText(entry) === path);
  }

  private announce(file: PackedFile): void {
    if (this.setup.onFile && !this.isPiece(file)) this.setup.onFile(file.report());
    this.setup.writer.note(() => file.entry());
  }

  private list(units: Unit[]): void {
    for (const unit of units) {
      if (unit.other || unit.plan) this.repeatFoldersAbove(unit);
      if (unit.other) this.listOther(unit.other);
      this.listed += noteBytes(unit);
      this.omitted.push(...unit.omitted);
    }
  }

  private listOther(entry: Entry): void {
    this.others.set(entry.path, entry);
    this.listed += listingBytes(entry);
    this.setup.writer.note(() => entry);
  }

  /** So that the part alone restores its files into folders that are as private as they were. */
  private repeatFoldersAbove({ item }: Unit): void {
    for (let path = parentOf(item.path); path && !this.others.has(path); path = parentOf(path)) {
      const folder = this.setup.share.folders.get(path);
      if (folder) this.listOther({ ...folder, isRepeated: true });
    }
  }

  private record(units: Unit[], { files, omitted }: PackedFiles): void {
    const byPathOnDisk = new Map<PathText, PackedFile>();
    for (const file of files) {
      this.files.push(file);
      this.listed += listingBytes(file.entry());
      byPathOnDisk.set(file.plan.input.attributes.path, file);
    }
    for (const one of omitted) this.omitted.push(one);
    for (const unit of units) {
      this.units.push(unit);
      const file = byPathOnDisk.get(unit.item.path);
      if (file) this.demands.learn(unit, file.modelBytes + file.payloadBytes + file.otherBytes);
      const handle = (
        file?.plan.unwrapped?.file ??
        file?.plan.input ??
        unit.plan?.input
      )?.handle?.();
      const stamp = handle ? stampOfHandle(handle) : unit.other?.linkTarget;
      if (stamp !== undefined && isSourceItem(unit.item) && stamp !== unit.item.stamp)
        this.stamps[unit.index] = stamp;
    }
  }

  private async pack(units: Unit[], given?: PlannedFile[]): Promise<PackedFiles> {
    const { job, planner, share, omitsTimes } = this.setup;
    // A plan is changed on its way, and may be needed again.
    const plans = given ?? units.flatMap(({ plan }) => (plan ? [{ ...plan }] : []));
    if (plans.length === 0) return { files: [], omitted: [], measures: {} };
    const names = new ContentNames();
    for (const { item, plan } of units) {
      if (!plan || !isSourceItem(item)) continue;
      if (item.contentName !== undefined) names.set(plan.input, item.contentName);
      if (item.keptBecause !== undefined) names.exceptions.set(plan.input, item.keptBecause);
    }
    const setup: PackerSetup = {
      ...{ job, planner, omitsTimes },
      output: this.output,
      effort: () => share.effort,
      onPlaced: (file) => void (this.isSure && this.announce(file)),
    };
    const unwrapped = await unwrapFiles(inCodingOrder(plans), names, setup);
    return (this.packer ??= new Packer(setup)).packBatch(unwrapped);
  }

  private get output(): FrameOutput {
    const { writer } = this.setup;
    return {
      get nextFrame() {
        return writer.nextFrame;
      },
      key: writer.key,
      append: (frame, explanation) => writer.append(frame, explanation),
      rewind: (number) => writer.rewind(number),
      catchUp: () => (this.room < 0 ? Promise.reject(new PartFull()) : writer.catchUp()),
    };
  }
}
