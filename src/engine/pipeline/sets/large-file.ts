// A file that is not sure to fit a part. It goes in whole if it can, and otherwise in pieces.
import { lstatSync } from 'node:fs';
import type { PieceRecord } from '../../archive/set/records.js';
import { asBuffer } from '../../base/bytes.js';
import { ColdframeError } from '../../base/errors.js';
import { nameOf, onDisk, pathBytes, type PathText } from '../../base/path-text.js';
import { countLeading, type Range } from '../../base/ranges.js';
import { MIB } from '../../base/units.js';
import { regionsWithin } from '../../layout/blocks.js';
import { inPlaceOf, rangeOf } from '../../layout/byte-source.js';
import { unitBytes, type Region } from '../../layout/shape.js';
import type { Job } from '../job.js';
import { packOnTrial } from '../pack/trial.js';
import { collectionCodecOf, modeApplies, type PlannedFile } from '../plan/planned-file.js';
import { ChangedInput, UnreadableInput, orUnreadable } from '../read/input-errors.js';
import { rangeOfFile, type DiskInput, type Input } from '../scan/input.js';
import { lacking } from '../scan/walk.js';
import type { Attempt, PartDraft } from './part-draft.js';
import type { DiskPlan, Unit } from './share.js';

const WINDOWS = 4;
const WINDOW_BYTES = { least: 16 * 1024, most: 2 * MIB, share: 1 / 32 };
const READ_BYTES = 4 * MIB;
/** A part with less in it than this is no better off for being closed. */
const NEARLY_EMPTY = 0.02;
/** A piece aims at this share of the room, and one that takes less than half is tried again. */
const AIM = 0.97;
/** Short windows make a file look up to this much larger. */
const SAMPLE_ERROR = 1.1;
const MOST_REGROWTHS = 2;
/** Streams are worth opening unless they would have to shrink by more than this. */
const MOST_STREAM_GAIN = 8;
const LONGEST_NAME_BYTES = 200;
const IN_PIECES = 'It is larger than a part, and lies in several.';
const STAYS_SHUT = 'Its streams stay as they are, because it is larger than a part.';

export function pieceNameOf(path: PathText, ordinal: number): PathText {
  const name = nameOf(path);
  const stem = pathBytes(name).length > LONGEST_NAME_BYTES ? [...name].slice(0, 48).join('') : name;
  return `${path.slice(0, -name.length)}${stem}.piece-${String(ordinal).padStart(5, '0')}`;
}

/** The file beside it on disk may be a piece that was once restored. */
function pieceName({ attributes: { path }, location }: DiskInput, ordinal: number): PathText {
  const beside = location.slice(0, -nameOf(path).length);
  let piece = pieceNameOf(path, ordinal);
  while (lstatSync(onDisk(beside + nameOf(piece)), { throwIfNoEntry: false })) piece += '_';
  return piece;
}

/** The last place up to `end` that cuts no record, slice or chunk, if there is one after `start`. */
function cutBefore(regions: Region[], start: number, end: number): number {
  const region = regions[countLeading(regions, ({ offset }) => offset < end) - 1];
  if (!region || region.offset + region.length <= end) return end;
  const unit = region.shape.kind === 'chunks' ? region.length : unitBytes(region.shape);
  const cut = end - ((end - region.offset) % unit);
  return cut > start ? cut : end;
}

export class LargeFile {
  private readonly job: Job;
  private readonly plan: DiskPlan;
  private readonly start: number;
  private regions?: Region[];

  /** `earlier` are its pieces in the parts before. */
  constructor(
    private readonly draft: PartDraft,
    private readonly unit: Unit & { plan: DiskPlan },
    private readonly earlier: PieceRecord[],
  ) {
    const last = earlier.at(-1);
    [this.job, this.plan] = [draft.setup.job, unit.plan];
    this.start = last ? last.offset + last.length : 0;
  }

  /** Puts as much of the file into the part as is good, and says whether that was all. */
  async fit(): Promise<boolean> {
    const { draft, unit, start } = this;
    const { hasMembers, input } = this.plan;
    const { room, capacity } = draft;
    if ((this.earlier[0]?.fileBytes ?? input.size) !== input.size)
      return this.giveUp(new ChangedInput());
    if (start > 0) return this.fitPiece(await this.sampledShare());

    // A sample would miss what these gain from far away, or from being opened.
    const defiesSampling = hasMembers
      ? input.size <= MOST_STREAM_GAIN * capacity
      : collectionCodecOf(this.plan);
    const share = defiesSampling ? undefined : await this.sampledShare();
    const likely = (input.size * (share ?? 0)) / SAMPLE_ERROR;
    const whole = likely <= room && (await draft.attempt([unit]));
    if (whole) return (draft.keep([unit], whole), true);
    const isNearlyEmpty = room >= (1 - NEARLY_EMPTY) * capacity;
    if (!isNearlyEmpty && (likely <= capacity || room < capacity / 4)) return false;
    return this.fitPiece(share ?? (await this.sampledShare()));
  }

  /** What frames take for each byte of the next stretch of the file, by a few windows. */
  private async sampledShare(): Promise<number> {
    const { draft, start, job } = this;
    const span = Math.min(this.plan.input.size - start, WINDOWS * draft.capacity);
    const { least, most, share } = WINDOW_BYTES;
    const length = Math.min(span, Math.ceil(Math.min(Math.max(span * share, least), most)));
    const windows = Array.from({ length: WINDOWS }, (_, index): Range => {
      const from = this.cut(
        start - 1,
        start + Math.floor((index * (span - length)) / (WINDOWS - 1)),
      );
      return [from, this.cut(from, from + length)];
    });
    let [sourceBytes, frameBytes] = [1, 1];
    for (const [from, to] of windows) {
      const setup = { job, planner: draft.setup.planner, effort: () => draft.setup.share.effort };
      frameBytes += (await packOnTrial([this.planOf('', [from, to])], setup)).frameBytes;
      sourceBytes += to - from;
    }
    return frameBytes / sourceBytes;
  }

  private async fitPiece(share: number): Promise<boolean> {
    const { draft, start } = this;
    const { input } = this.plan;
    const name = orUnreadable(() => pieceName(input, this.earlier.length + 1));
    if (name instanceof UnreadableInput) return this.giveUp(name);
    const { room } = draft;
    // All of it in one piece would be the whole file, which does not fit.
    let longest = start > 0 ? input.size - start : Math.floor(input.size * AIM);
    let length = (room * AIM) / share;
    for (let regrowths = 0; longest >= 1;) {
      const end = this.cut(start, start + Math.max(1, Math.floor(Math.min(length, longest))));
      const attempt = await draft.attempt([], [this.planOf(name, [start, end])]);
      if (!attempt) {
        longest = Math.floor((end - start) * 0.8);
        continue;
      }
      const mayGrow = end < input.size && SAMPLE_ERROR * (end - start) < longest;
      if (2 * attempt.bytes >= room || !mayGrow || regrowths++ === MOST_REGROWTHS)
        return this.keepPiece(name, end, attempt);
      await draft.takeBack(attempt);
      length = ((end - start) * room * AIM) / attempt.bytes;
    }
    throw new ColdframeError(
      'failed',
      `Not even a piece of ${input.attributes.path} fits a part. Make the parts larger.`,
    );
  }

  private async keepPiece(name: PathText, end: number, attempt: Attempt): Promise<boolean> {
    const { draft, unit, start } = this;
    const { input } = this.plan;
    const sha256 = attempt.files[0]?.sha256;
    if (sha256 === undefined) {
      await draft.takeBack(attempt);
      return this.giveUp(new UnreadableInput(attempt.omitted[0]?.reason ?? ''));
    }
    const piece: PieceRecord = {
      ...{ entry: pathBytes(name), path: pathBytes(input.attributes.path) },
      ...{ offset: start, length: end - start, fileBytes: input.size },
      sha256: Buffer.from(sha256, 'hex'),
    };
    const whole = end === input.size && (await this.hashOfAll([...this.earlier, piece]));
    if (whole instanceof UnreadableInput) {
      await draft.takeBack(attempt);
      return this.giveUp(whole);
    }
    draft.pieces.push(whole ? { ...piece, fileSha256: whole } : piece);
    if (whole) draft.keep([unit], attempt);
    else draft.keepPiece(unit, attempt);
    return !!whole;
  }

  /** Reads the file once more, for its SHA-256, and to show that the pieces are of that very version. */
  private async hashOfAll(pieces: PieceRecord[]): Promise<Uint8Array | UnreadableInput> {
    const { job } = this;
    const { input } = this.plan;
    const reader = orUnreadable(() => input.open());
    if (reader instanceof UnreadableInput) return reader;
    const [buffer, whole] = [job.shared.take(READ_BYTES), job.hashes.open(input.size)];
    try {
      for (const { offset, length, sha256 } of pieces) {
        const hash = job.hashes.open(length);
        for (let at = offset; at < offset + length; at += READ_BYTES) {
          const part = buffer.subarray(0, Math.min(READ_BYTES, offset + length - at));
          const read = orUnreadable(() => reader.readInto(part, at));
          if (read !== part.length)
            return read instanceof UnreadableInput ? read : new ChangedInput();
          await Promise.all([whole.update([part]), hash.update([part]), job.advance()]);
        }
        if ((await hash.digest()) !== asBuffer(sha256).toString('hex')) return new ChangedInput();
      }
      if (orUnreadable(() => input.changed())) return new ChangedInput();
      return Buffer.from(await whole.digest(), 'hex');
    } finally {
      reader.close();
      job.shared.release(buffer);
    }
  }

  private giveUp({ message }: UnreadableInput): true {
    const omitted = [lacking(this.unit.item.path, message)];
    this.draft.keep([{ ...this.unit, plan: undefined }], { files: [], omitted, measures: {} });
    return true;
  }

  private get allRegions(): Region[] {
    const { hasMembers, regions, allRegions } = this.plan;
    return (this.regions ??= hasMembers ? [] : (allRegions?.() ?? regions));
  }

  private cut(start: number, end: number): number {
    return end === this.plan.input.size ? end : cutBefore(this.allRegions, start, end);
  }

  private planOf(path: PathText, range: Range): PlannedFile {
    const { mode, hasMembers, reason } = this.plan;
    const file: DiskInput = this.plan.input;
    const [start, end] = range;
    const input: Input = {
      ...rangeOfFile(file, range),
      attributes: { ...file.attributes, path },
      probe: () => inPlaceOf(file.probe(), rangeOf(file.probe(), start, end - start)),
      handle: () => ({ ...file.handle(), range }),
    };
    const isCutOff = ({ offset, length, shape }: Region): boolean =>
      shape.kind === 'chunks' && offset + length > end;
    const regions = regionsWithin(
      this.allRegions.filter((one) => !isCutOff(one)),
      start,
      end - start,
    );
    return {
      ...this.plan,
      ...{ input, regions, allRegions: undefined, hasMembers: false },
      mode: modeApplies(mode, regions) ? mode : 'auto',
      reason: [hasMembers ? STAYS_SHUT : IN_PIECES, reason].filter(Boolean).join(' '),
    };
  }
}
