import { sourceOf, type ByteSource } from '../../layout/byte-source.js';
import { sampleValues } from '../../layout/sample-values.js';
import { unitBytes, type SampleType } from '../../layout/shape.js';
import { Unreadable } from '../reading.js';
import type { Contest } from './contest.js';
import { withEdges } from './edges.js';
import {
  MANY_CHANNELS,
  bitsAtLag,
  centreOf,
  firstLook,
  windowOf,
  type Look,
} from './first-look.js';
import { wholeImage } from './images.js';
import { contestOfPlain, frameBytesOf, likelyCounts } from './interleaved.js';
import { layoutsWithRuns } from './runs.js';
import { hasRuns, recordBytes, widthOf, type SampleLayout } from './sample-layout.js';
import { layoutsWithOddStamp, stampedLayouts } from './stamps.js';
import { stretchOf } from './stretch.js';

/** One read of a small file is quicker than the many short ones that follow. */
const MAX_HELD_BYTES = 1024 * 1024;
/** Channels are surely interleaved where a sample is this many bits nearer to its own last than to its neighbour. */
const SURE_GAIN = 0.5;
/** A signal that repeats exactly looks as if it had stamps, and saves a little by them. */
const STAMP_SAVING = 0.01;
/** A layout is kept up to this share of Zstandard's size: a trial is short, and each block has its own contest. */
const MOST_OF_ZSTD = 1.05;

/** Such a file has room for neither stamps nor a header. */
function isBareSquare({ shape }: SampleLayout, size: number): boolean {
  return shape.kind === 'volume' && size % unitBytes({ ...shape, rows: shape.columns }) === 0;
}

/** Enters the layouts whose records are longer than one sample of each channel, or one row. */
function enterRecords(contest: Contest, source: ByteSource, look: Look, centre: number): void {
  const { shape, offset } = contest.best;
  const width = widthOf(shape.sample);
  const typing = { sample: shape.sample, phase: offset % width };
  const frameBytes = frameBytesOf(contest.best);
  const frame = frameBytes / width;
  const isInterleaved =
    shape.kind === 'recording' &&
    bitsAtLag(look.bytes, typing, frame) + SURE_GAIN < bitsAtLag(look.bytes, typing, 1);
  if (isInterleaved && width === 1 && frame % 2 === 1) {
    for (const layout of layoutsWithOddStamp(source, look, frame))
      contest.enter(layout, STAMP_SAVING);
    if (contest.best.stamp > 0) return;
  }
  // Runs that repeat each other look like very many channels.
  const mayHaveRuns = !isInterleaved || frame > MANY_CHANNELS;
  const stretch = stretchOf(source, centre, typing, mayHaveRuns ? 1 : frame);
  const enterStamped = (bytes: number, within = stretch): void => {
    for (const layout of stampedLayouts(source, within, bytes)) contest.enter(layout, STAMP_SAVING);
  };
  if (!isInterleaved) enterStamped(width);
  if (mayHaveRuns)
    for (const layout of layoutsWithRuns(stretch, source.size)) contest.enter(layout);
  if (frame > 1 && !hasRuns(contest.best.shape)) enterStamped(frameBytes);
  // A short record with a stamp passes for one sample of many channels.
  const inner = likelyCounts(look, typing).find(
    (count) => count > 1 && 2 * count < frame && frame % count !== 0,
  );
  if (inner && shape.kind === 'recording' && contest.best.shape === shape)
    enterStamped(inner * width, stretchOf(source, centre, typing, inner));
}

/** The layout under which a file codes best, if that beats Zstandard. */
export function inferLayout(file: ByteSource, look = firstLook(file)): SampleLayout | undefined {
  if (!look) return undefined;
  const source = file.size > MAX_HELD_BYTES ? file : sourceOf(file.read(0, file.size));
  const centre = centreOf(look);
  const contest = contestOfPlain(source, look);
  if (!isBareSquare(contest.best, source.size)) enterRecords(contest, source, look, centre);
  if (contest.againstZstd() > MOST_OF_ZSTD) return undefined;

  const { best } = contest;
  if (best.shape.kind === 'recording') return withEdges(source, best, best.shape, centre);
  if (best.stamp > 0) return { ...best, offset: best.offset % recordBytes(best) };
  return wholeImage(source, best, best.shape);
}

/** The channels of multiplexed samples whose type is known. */
export function inferChannels(source: ByteSource, sample: SampleType): number {
  const window = windowOf(source);
  if (!window) throw new Unreadable('Its channel count is not stated and does not show.');
  return sampleValues().shortestDip(window.costs, widthOf(sample)) || 1;
}
