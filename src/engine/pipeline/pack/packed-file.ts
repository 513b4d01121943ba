import type { Attributes, Coding, Content, FileEntry } from '../../archive/catalog/entry.js';
import type { Extent } from '../../archive/catalog/extent.js';
import type { PathText } from '../../base/path-text.js';
import type { Cost, FileTally, FrameExplanation, Placement } from '../../codecs/file-tally.js';
import { reportOf } from '../../files/file-report.js';
import type { CodedMode, Score } from '../../modes.js';
import type { FileReport } from '../../reports.js';
import type { PlannedFile } from '../plan/planned-file.js';

/** The catalog does not say which: that name may be erased later. */
const STORED_ONCE = 'Another file has the same content, which is stored once.';
const MOST_REMARKS = 3;
const RESUMED = 'The interrupted job had coded it.';

/** A file that later ones may be duplicates of. */
export interface Original {
  entry(): FileEntry;
  /** Calls back once all of its frames have been appended, which may be at once. */
  whenPlaced(tell: () => void): void;
}

function storedOnceWith({ path, content }: FileEntry, { unwrapped }: PlannedFile): string {
  const isUnwrapped = unwrapped || content.wrapping || content.expansion;
  return `${isUnwrapped ? 'Its content is that of' : 'It is identical to'} ${path}, and stored once.`;
}

/** One reading of one file, and what became of its bytes. */
export class PackedFile implements FileTally, Cost, Original {
  modelBytes = 0;
  payloadBytes = 0;
  otherBytes = 0;
  encodeMs = 0;
  recoveryMs = 0;
  /** Set once all of it has been read, unchanged. */
  sha256?: string;
  /** The earlier file that has the same bytes. */
  private original?: Original;
  private isConfirmed = false;
  private followers?: (() => void)[];
  private readonly size: number;
  private readonly attributes: Attributes;
  private placements: Placement[] = [];
  private placedBytes = 0;
  /** Of the frame that holds most of it. */
  private explanation?: FrameExplanation;
  private explainedBytes = -1;
  private remarks?: string[];
  private notes?: Pick<FileReport, 'warnings' | 'measures'>;

  constructor(
    readonly plan: PlannedFile,
    private readonly onPlaced: (file: PackedFile) => void,
    private readonly omitsTimes: boolean,
  ) {
    this.size = plan.input.size;
    this.attributes = plan.input.attributes;
    if (plan.warning) this.warn(plan.warning);
  }

  /** Its path in the archive, which for a wrapped file's content is not its own. */
  get path(): PathText {
    return (this.plan.unwrapped ? this.entry() : this.attributes).path;
  }

  /** Takes the hash of a file that has been read whole and unchanged. */
  accept(sha256: string, original?: Original): void {
    this.sha256 = sha256;
    this.original = original;
  }

  /** Marks the accepted file's turn among the frames. It is announced then, or when it is placed. */
  confirm(): void {
    this.isConfirmed = true;
    if (this.original) this.original.whenPlaced(() => this.onPlaced(this));
    else this.announceIfPlaced();
  }

  whenPlaced(tell: () => void): void {
    if (this.isPlaced) tell();
    else (this.followers ??= []).push(tell);
  }

  place(placement: Placement): void {
    // Unlike `push`, this reserves no spare room, and most files have one placement.
    if (this.placements.length === 0) this.placements = [placement];
    else this.placements.push(placement);
    this.placedBytes += placement.length;
    this.announceIfPlaced();
  }

  usesFramesFrom(first: number): boolean {
    // A duplicate uses its original's frames, and not those that it was coded into.
    return !this.original && this.placements.some(({ frame }) => frame >= first);
  }

  charge(cost: Cost): void {
    this.modelBytes += cost.modelBytes;
    this.payloadBytes += cost.payloadBytes;
    this.otherBytes += cost.otherBytes;
    this.encodeMs += cost.encodeMs;
    this.recoveryMs += cost.recoveryMs;
  }

  explain(explanation: FrameExplanation, sourceBytes: number): void {
    if (sourceBytes <= this.explainedBytes) return;
    this.explanation = explanation;
    this.explainedBytes = sourceBytes;
  }

  warn(message: string): void {
    const { warnings } = (this.notes ??= { warnings: [], measures: {} });
    if (!warnings.includes(message)) warnings.push(message);
  }

  note(sentence: string): void {
    if (!this.remarks?.includes(sentence) && (this.remarks?.length ?? 0) < MOST_REMARKS)
      (this.remarks ??= []).push(sentence);
  }

  measure(name: string, value: number): void {
    (this.notes ??= { warnings: [], measures: {} }).measures[name] = value;
  }

  entry(): FileEntry {
    const { kind, format, series, layout } = this.plan;
    const slices = series?.isArray ? undefined : series;
    const original = this.original?.entry().content;
    const content: Content = {
      size: this.size,
      sha256: this.sha256 ?? '',
      kind,
      format,
      series: slices?.id ?? null,
      mode: original ? original.mode : this.mainMode(),
      modelBytes: Math.round(this.modelBytes),
      payloadBytes: Math.round(this.payloadBytes),
      otherBytes: Math.round(this.otherBytes),
      extents: original ? original.extents : this.extents(),
      layout,
      coding: this.coding(),
      position: Number.isFinite(slices?.position) ? slices?.position : undefined,
    };
    // Several times faster than a spread with one more field, and each entry is made four times.
    const entry = Object.assign({}, this.attributes, { content });
    return this.plan.unwrapped?.entryAround(entry) ?? entry;
  }

  report(): FileReport {
    const { encodeMs, recoveryMs, explanation, plan, original } = this;
    const why = original
      ? storedOnceWith(original.entry(), plan)
      : explanation?.resumed
        ? `${explanation.reason} ${RESUMED}`
        : explanation?.reason;
    const note = this.ownReason;
    const report = reportOf(this.entry(), {
      encodeMs,
      recoveryMs,
      check: 'identical',
      reason: note && why ? `${note} ${why}` : (why ?? note ?? null),
      note: note ?? null,
      ...(explanation && { scores: explanation.scores as Score[] }),
      ...this.notes,
    });
    return plan.unwrapped?.reportAround(report) ?? report;
  }

  private get ownReason(): string | undefined {
    const { plan, remarks } = this;
    return remarks ? [plan.reason, ...remarks].filter(Boolean).join(' ') : plan.reason;
  }

  private get isPlaced(): boolean {
    return this.isConfirmed && this.placedBytes === this.size;
  }

  private announceIfPlaced(): void {
    if (!this.isPlaced) return;
    this.onPlaced(this);
    for (const tell of this.followers ?? []) tell();
    this.followers = undefined;
  }

  private coding(): Coding | undefined {
    const { explanation, original } = this;
    const reason = [this.ownReason, original ? STORED_ONCE : explanation?.reason]
      .filter(Boolean)
      .join(' ');
    if (!reason) return undefined;
    const encodeMs = this.omitsTimes || explanation?.resumed ? null : this.encodeMs;
    return { reason, scores: (explanation?.scores ?? []) as Score[], encodeMs };
  }

  private extents(): Extent[] {
    const extents: Extent[] = [];
    let end = 0;
    for (const { offset, length, frame, frameOffset } of this.placements.sort(
      (a, b) => a.offset - b.offset,
    )) {
      if (offset !== end) break;
      end += length;
      const last = extents.at(-1);
      if (last?.[0] === frame && last[1] + last[2] === frameOffset) last[2] += length;
      else extents.push([frame, frameOffset, length]);
    }
    if (end !== this.size || this.placedBytes !== end) {
      throw new Error(`the frames of ${this.attributes.path} do not cover it`);
    }
    return extents.slice();
  }

  private mainMode(): CodedMode | null {
    const mode = this.placements[0]?.mode;
    if (this.placements.every((one) => one.mode === mode)) return (mode as CodedMode) ?? null;
    const bytesByMode = new Map<string, number>();
    for (const { mode, length } of this.placements) {
      bytesByMode.set(mode, (bytesByMode.get(mode) ?? 0) + length);
    }
    return ([...bytesByMode].sort((a, b) => b[1] - a[1])[0]?.[0] as CodedMode) ?? null;
  }
}
