import { isDeepStrictEqual } from 'node:util';
import type { Archive } from '../../archive/archive.js';
import { allExtents, type Entry } from '../../archive/catalog/entry.js';
import { hashesOf } from '../../archive/catalog/wrapping.js';
import { addTo } from '../../base/collections.js';
import { ColdframeError, orDamage } from '../../base/errors.js';
import { nameOf, parentOf, type PathText } from '../../base/path-text.js';
import { codecOf } from '../../codecs/registry.js';
import type { Job } from '../../pipeline/job.js';

export interface FrameSurvey {
  /** By the number of each frame. */
  needs: number[][];
  neededBy: number[][];
  decodedBytes: number[];
  /** Frames of a codec that codes whole files against each other. */
  collective: Set<number>;
}

export interface RemovalPlan extends FrameSurvey {
  removed: PathText[];
  /** What each commit added or changed, less what is removed. */
  kept: Entry[][];
  /** Frames that may hold some of what is removed, or that need such a frame. None is copied. */
  tainted: Set<number>;
  removedHashes: Set<string>;
}

/** What one commit added or changed. */
export function* changesOf(archive: Archive, commit: number): Generator<Entry> {
  const before = commit > 1 ? archive.at(commit - 1).catalog : undefined;
  for (const entry of archive.at(commit).catalog.ownEntries())
    if (!isDeepStrictEqual(before?.find(entry.path), entry)) yield entry;
}

export function framesOfEntry({ content }: Entry): number[] {
  return content ? allExtents(content).map(([frame]) => frame) : [];
}

/** `frames` and all that `neighbours` leads to from them. */
export function closure(
  frames: Iterable<number>,
  neighbours: (frame: number) => number[],
): Set<number> {
  const reached = new Set(frames);
  for (const frame of reached) for (const next of neighbours(frame)) reached.add(next);
  return reached;
}

/** Where the first name of a hard-linked file goes, the next one takes its place. */
function withoutRemoved(entries: Entry[], removed: Set<PathText>): Entry[] {
  const heirs = new Map<PathText, PathText>();
  return entries
    .filter(({ path }) => !removed.has(path))
    .map((entry) => {
      if (entry.hardLink === undefined || !removed.has(entry.hardLink)) return { ...entry };
      const hardLink = heirs.get(entry.hardLink);
      if (hardLink === undefined) heirs.set(entry.hardLink, entry.path);
      return { ...entry, hardLink };
    });
}

/**
 * The frames with bytes that are no file's. A wrapped file that changed while it was packed leaves its
 * recipe, and in format 1 any such file left what was read of it. Nothing says whose they were.
 */
export function framesWithStrayBytes(entries: Entry[], decodedBytes: number[]): number[] {
  const extents = entries.flatMap(({ content }) => (content ? allExtents(content) : []));
  const reach = new Map<number, number>();
  for (const [frame, offset, length] of extents.sort((a, b) => a[1] - b[1])) {
    const end = reach.get(frame) ?? 0;
    reach.set(frame, offset <= end ? Math.max(end, offset + length) : end);
  }
  return [...reach.keys()].filter((frame) => (reach.get(frame) ?? 0) < (decodedBytes[frame] ?? 0));
}

/** The reason for a file's mode may name its neighbour, such as the header that describes it. */
export function reasonsNaming(removed: Set<PathText>): (entry: Entry) => boolean {
  const byFolder = new Map<PathText, string[]>();
  for (const path of removed) addTo(byFolder, parentOf(path), nameOf(path));
  const verdicts = new Map<string, boolean>();
  return ({ path, content }) => {
    const names = byFolder.get(parentOf(path));
    const reason = content?.coding?.reason;
    if (!names || !reason) return false;
    const key = `${parentOf(path)}/${reason}`;
    const tells =
      verdicts.get(key) ?? names.some((name) => name.includes('.') && reason.includes(name));
    verdicts.set(key, tells);
    return tells;
  };
}

export async function surveyFrames(archive: Archive, job: Job): Promise<FrameSurvey> {
  const { frameCount } = archive.last.commit;
  const needs: number[][] = [];
  const neededBy: number[][] = Array.from({ length: frameCount }, () => []);
  const decodedBytes: number[] = [];
  const collective = new Set<number>();
  job.begin('scanning', 0, frameCount);
  for (let number = 0; number < frameCount; number++) {
    // A damaged frame is no obstacle if only removed files use it. If another does, copying fails.
    const frame = orDamage(() => archive.frames.parse(number));
    const whole = frame instanceof ColdframeError ? undefined : frame;
    needs.push(whole?.needs ?? []);
    decodedBytes.push(whole?.root.size ?? 0);
    for (const needed of whole?.needs ?? []) neededBy[needed]?.push(number);
    if (whole && codecOf(whole.mode)?.openCoder) collective.add(number);
    await job.advance(0, 1);
  }
  return { needs, neededBy, decodedBytes, collective };
}

/** The `suspect` frames, those with bytes that no kept entry uses, and all that are coded together with either. */
export function taintedFrames(
  { needs, neededBy, decodedBytes }: FrameSurvey,
  suspect: number[],
  kept: Entry[],
): Set<number> {
  const frames = [...suspect, ...framesWithStrayBytes(kept, decodedBytes)];
  return closure(frames, (frame) => [...(needs[frame] ?? []), ...(neededBy[frame] ?? [])]);
}

export async function planRemoval(
  archive: Archive,
  isRemoved: (path: PathText) => boolean,
  job: Job,
): Promise<RemovalPlan> {
  const { number: commits } = archive.last.commit;
  const changes = Array.from({ length: commits }, (_, index) => [...changesOf(archive, index + 1)]);
  const gone = changes.flat().filter(({ path }) => isRemoved(path));
  const removed = new Set(gone.map(({ path }) => path));
  const frames = await surveyFrames(archive, job);

  const kept = changes.map((entries) => withoutRemoved(entries, removed));
  for (const entry of kept.flat().filter(reasonsNaming(removed)))
    entry.content &&= { ...entry.content, coding: undefined };
  return {
    ...frames,
    removed: [...removed],
    kept,
    tainted: taintedFrames(frames, gone.flatMap(framesOfEntry), kept.flat()),
    removedHashes: new Set(gone.flatMap(({ content }) => (content?.size ? hashesOf(content) : []))),
  };
}
