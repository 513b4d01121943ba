// Forecasts the frames of more data than can be tried, from short windows spread over all of it.
import { extname } from 'node:path';
import { groupsOf, sum } from '../../base/collections.js';
import type { Piece } from '../../codecs/coder.js';
import type { Cost, FileTally } from '../../codecs/file-tally.js';
import { unitBytes } from '../../layout/shape.js';
import { codeInOrder, stepsOfBytes, type WriteStep } from '../../pipeline/pack/code-in-order.js';
import { openCoder } from '../../pipeline/pack/coders.js';
import { countingOutput, type TrialSetup } from '../../pipeline/pack/trial.js';
import {
  bytesOf,
  collectionCodecOf,
  piecesOf,
  type PlannedFile,
} from '../../pipeline/plan/planned-file.js';
import type { Input, InputReader } from '../../pipeline/scan/input.js';
import { ContentInput } from '../../pipeline/unwrap/content-input.js';
import { scaleTrial, type Costs } from './costs.js';

/** A much shorter frame would code noticeably worse than the job's own. */
const WINDOW_BYTES = 2 * 1024 * 1024;
const WINDOW_FILES = 1024;
const MOST_STRATA = 32;
/** All that lies before a window in a wrapped file must be unwrapped, so none lies deeper than this. */
const UNWRAPPED_REACH_BYTES = 64 * 1024 * 1024;

/** A run of consecutive bytes, which stands for the data around it. */
class Window implements FileTally {
  readonly cost: Cost = {
    modelBytes: 0,
    payloadBytes: 0,
    otherBytes: 0,
    encodeMs: 0,
    recoveryMs: 0,
  };
  readonly parts: { input: Input; piece: Piece }[] = [];
  readBytes = 0;

  constructor(readonly standsForBytes: number) {}

  charge(cost: Cost): void {
    for (const name of Object.keys(this.cost) as (keyof Cost)[]) this.cost[name] += cost[name];
  }

  place(): void {}
  explain(): void {}
  warn(): void {}
  measure(): void {}
}

/** The whole units of a piece from `from` on, that take about `room`. */
function clip(piece: Piece, from: number, room: number): Piece {
  if (piece.shape.kind === 'chunks') return piece;
  const unit = unitBytes(piece.shape);
  const length = Math.min(piece.length, unit * Math.ceil(room / unit));
  const skipped = Math.min(Math.max(0, from - piece.offset), piece.length - length);
  return { ...piece, offset: piece.offset + skipped - (skipped % unit), length };
}

/** How deep in a file a window may lie. Of a container in a stream, only the first members are known. */
function reachOf({ input, hasMembers, regions }: PlannedFile): number {
  if (!(input instanceof ContentInput)) return Infinity;
  return Math.min(UNWRAPPED_REACH_BYTES, (hasMembers && regions.at(-1)?.offset) || Infinity);
}

function fill(window: Window, plans: PlannedFile[], offset: number, bytes: number): Window {
  let room = bytes;
  for (const [index, plan] of plans.entries()) {
    const { input } = plan;
    const reach = reachOf(plan);
    const from = index === 0 ? offset % reach : 0;
    for (const piece of piecesOf(plan)) {
      if (piece.offset + piece.length <= from) continue;
      const part = clip(piece, from, room);
      window.parts.push({ input, piece: part });
      // A piece that has a frame to itself would be misjudged by a sliver.
      if ((room -= part.length) <= bytes / 4) return window;
    }
  }
  return window;
}

function windowsOver(plans: PlannedFile[], count: number): Window[] {
  const interval = bytesOf(plans) / count;
  const bytes = Math.min(WINDOW_BYTES, interval);
  const windows: Window[] = [];
  let start = 0;
  for (const [index, { input }] of plans.entries()) {
    while (windows.length < count) {
      const offset = (windows.length + 0.5) * interval - bytes / 2 - start;
      if (offset >= input.size) break;
      const ahead = plans.slice(index, index + WINDOW_FILES);
      windows.push(fill(new Window(interval), ahead, Math.floor(offset), bytes));
    }
    start += input.size;
  }
  return windows;
}

/** Files that are likely to shrink alike. The smallest such sets go together, side by side. */
function strataOf(plans: PlannedFile[]): PlannedFile[][] {
  const strata = groupsOf(plans, ({ format, mode, input }) =>
    [format, mode, format === '' ? extname(input.attributes.path) : ''].join(),
  )
    .map((files) => ({
      files: groupsOf(files, ({ summary }) => summary).flat(),
      bytes: bytesOf(files),
    }))
    .sort((a, b) => b.bytes - a.bytes)
    .map(({ files }) => files);
  return [...strata.slice(0, MOST_STRATA), strata.slice(MOST_STRATA).flat()];
}

/** Each stratum gets its share of the windows, and at least one. */
function chooseWindows(plans: PlannedFile[], sampleBytes: number): Window[] {
  const share = Math.min(1, sampleBytes / bytesOf(plans));
  return strataOf(plans).flatMap((stratum) =>
    windowsOver(stratum, Math.ceil((bytesOf(stratum) * share) / WINDOW_BYTES)),
  );
}

/** Keeps the last file open, so that a wrapped file is unwrapped once for all its windows. */
class PieceReader {
  private open?: { input: Input; reader: InputReader };

  /** Undefined if the piece is not all there. The job itself will say why. */
  read(input: Input, { offset, length }: Piece): Uint8Array | undefined {
    try {
      if (this.open?.input !== input) this.close();
      this.open ??= { input, reader: input.open() };
      const bytes = Buffer.allocUnsafe(length);
      return this.open.reader.readInto(bytes, offset) === length ? bytes : undefined;
    } catch {
      return undefined;
    }
  }

  close(): void {
    this.open?.reader.close();
    this.open = undefined;
  }
}

/** Codes about `sampleBytes` of the plans, which must share a coder, and scales the outcome to all of them. */
export async function forecastByWindows(
  plans: PlannedFile[],
  sampleBytes: number,
  { job, effort }: TrialSetup,
): Promise<Costs> {
  const started = performance.now();
  const windows = chooseWindows(plans, sampleBytes);
  const reader = new PieceReader();
  const output = countingOutput();
  const coder = await openCoder(plans[0] && collectionCodecOf(plans[0]), { job, output, effort });
  async function* turns(): AsyncGenerator<WriteStep<unknown>[]> {
    for (const [number, window] of windows.entries()) {
      for (const { input, piece } of window.parts) {
        const bytes = reader.read(input, piece);
        if (!bytes) continue;
        const group = piece.group && `${number} ${piece.group}`;
        yield stepsOfBytes(coder, window, [{ ...piece, group, bytes }]);
        window.readBytes += bytes.length;
        await job.advance();
      }
    }
  }
  try {
    await codeInOrder(coder, turns(), output, job);
  } finally {
    reader.close();
    await coder.close?.();
  }
  const read = windows.filter(({ readBytes }) => readBytes > 0);
  const forUnread = bytesOf(plans) / sum(read, ({ standsForBytes }) => standsForBytes);
  const parts = read.map(({ cost, standsForBytes, readBytes }) => ({
    cost,
    weight: (forUnread * standsForBytes) / readBytes,
  }));
  return scaleTrial(parts, performance.now() - started, job.threads);
}
