import type { Archive } from '../../archive/archive.js';
import {
  allExtents,
  isFile,
  withExtents,
  type Content,
  type Entry,
  type FileEntry,
} from '../../archive/catalog/entry.js';
import { extentBytes, type Extent } from '../../archive/catalog/extent.js';
import { rebuildsOf } from '../../archive/catalog/wrapping.js';
import type { CommitWriter } from '../../archive/writing/commit-writer.js';
import { addTo } from '../../base/collections.js';
import { damage } from '../../base/errors.js';
import { codecOf } from '../../codecs/registry.js';
import { recogniseInside } from '../../formats/members/inside.js';
import { examine } from '../../formats/recognise.js';
import { buildDataFrame } from '../../frames/data-frame.js';
import { regionsWithin } from '../../layout/blocks.js';
import { withoutBombs } from '../../layout/chunk-regions.js';
import type { Region } from '../../layout/shape.js';
import type { Job } from '../../pipeline/job.js';
import { Packer } from '../../pipeline/pack/packer.js';
import type { PlannedFile } from '../../pipeline/plan/planned-file.js';
import { Planner } from '../../pipeline/plan/planner.js';
import { readerOf, type Input } from '../../pipeline/scan/input.js';
import { closure, framesOfEntry, type RemovalPlan } from './removal-plan.js';

export type Origin = Pick<Archive, 'frames' | 'source' | 'probe'>;

/** Extents that move together: one alone, or all of a file that was coded together with others. */
interface Run {
  extents: Extent[];
  fileOffset: number;
}

/** A recipe is plain bytes, whatever the content beside it. */
function asRecipe(entry: FileEntry): FileEntry {
  return { ...entry, content: { ...entry.content, kind: 'other', mode: 'zstd' } };
}

/** The regions of what an entry's extents hold. */
function regionsOf(archive: Origin, { path, content }: FileEntry): Region[] {
  const { layout, size } = content;
  if (content.format === '') return [];
  const probe = archive.probe(path);
  const { recognition } = recogniseInside(
    { probe, examined: examine(probe, { layout }) },
    { layout, open: ({ offset, length }, { container }) => container.contentAt?.(offset, length) },
  );
  return withoutBombs(recognition.regions, size);
}

/** Carries files from one archive to another: clean frames are copied, and the rest is coded again. */
export class Transplant {
  private readonly newNumbers = new Map<number, number>();
  private readonly recoded = new Map<string, Content>();
  private readonly charged = new Set<Content>();
  private readonly keys = new Map<PlannedFile, string>();
  /** By frame number or run, the entries of this commit that wait for it, and how much else each needs. */
  private readonly waiting = new Map<number | string, { needs: number; finish(): void }[]>();
  private readonly packer: Packer;
  private writer?: CommitWriter;

  constructor(
    private readonly plan: Pick<RemovalPlan, 'needs' | 'tainted' | 'collective'>,
    private readonly job: Job,
  ) {
    const current = (): CommitWriter => this.writer as CommitWriter;
    // One packer serves every commit, so that a coder learns the files once.
    this.packer = new Packer({
      job,
      planner: new Planner(job),
      output: {
        get nextFrame() {
          return current().nextFrame;
        },
        append: (frame) => current().append(frame),
        catchUp: () => current().catchUp(),
      },
      onPlaced: (file) => {
        const key = this.keys.get(file.plan) ?? '';
        this.recoded.set(key, file.entry().content);
        this.arrived(key);
      },
    });
  }

  close(): Promise<void> {
    return this.packer.close();
  }

  /** Moves the entries of one commit, and returns them as the new archive has them. */
  async move(from: Origin, entries: Entry[], writer: CommitWriter): Promise<Entry[]> {
    this.writer = writer;
    const moved = [...entries];
    for (const [index, entry] of entries.entries()) {
      this.whenArrived(entry, () => {
        const whole = isFile(entry) ? { ...entry, content: this.moved(entry.content) } : entry;
        moved[index] = whole;
        writer.note(() => whole);
      });
    }
    await this.copyFrames(from, entries, writer);
    await this.packer.packBatch(this.plansFor(from, entries));
    if (this.waiting.size > 0) throw damage('a file could not be coded again');
    return moved;
  }

  private whenArrived({ content }: Entry, finish: () => void): void {
    const runs = content
      ? [content.extents, ...rebuildsOf(content).map(({ recipe }) => recipe)].flatMap((list) =>
          this.runsOf(list),
        )
      : [];
    const needs = new Set(
      runs.flatMap((run): (number | string)[] =>
        this.isTainted(run)
          ? [String(run.extents)].filter((key) => !this.recoded.has(key))
          : run.extents.map(([frame]) => frame).filter((frame) => !this.newNumbers.has(frame)),
      ),
    );
    if (needs.size === 0) return finish();
    const waiter = { needs: needs.size, finish };
    for (const need of needs) addTo(this.waiting, need, waiter);
  }

  private arrived(need: number | string): void {
    for (const waiter of this.waiting.get(need) ?? []) if (--waiter.needs === 0) waiter.finish();
    this.waiting.delete(need);
  }

  private plansFor(from: Origin, entries: Entry[]): PlannedFile[] {
    const plans = new Map<string, PlannedFile>();
    for (const entry of entries.filter(isFile)) {
      withExtents(entry.content, (extents) => {
        const owner = extents === entry.content.extents ? entry : asRecipe(entry);
        let regions: Region[] | undefined = owner === entry ? undefined : [];
        for (const run of this.runsOf(extents)) {
          const key = String(run.extents);
          if (this.isTainted(run) && !this.recoded.has(key))
            plans.set(key, this.planFor(from, owner, run, (regions ??= regionsOf(from, entry))));
        }
        return extents;
      });
    }

    this.keys.clear();
    for (const [key, plan] of plans) this.keys.set(plan, key);
    return [...plans.values()].sort(
      ({ series: a }, { series: b }) =>
        (a?.number ?? 0) - (b?.number ?? 0) || (a?.position ?? 0) - (b?.position ?? 0),
    );
  }

  private async copyFrames(from: Origin, entries: Entry[], output: CommitWriter): Promise<void> {
    const { needs, tainted } = this.plan;
    const clean = entries.flatMap(framesOfEntry).filter((frame) => !tainted.has(frame));
    const wanted = [...closure(clean, (frame) => needs[frame] ?? [])].sort((a, b) => a - b);
    this.job.begin('packing', 0, wanted.length);
    for (const number of wanted.filter((frame) => !this.newNumbers.has(frame))) {
      const frame = from.frames.parse(number);
      const renumbered = { ...frame, needs: frame.needs.map((needed) => this.newNumber(needed)) };
      this.newNumbers.set(number, output.append(buildDataFrame(renumbered)));
      this.arrived(number);
      await output.catchUp();
      await this.job.advance(0, 1);
    }
  }

  private newNumber(frame: number): number {
    const number = this.newNumbers.get(frame);
    if (number === undefined) throw damage(`frame ${frame} could not be copied`);
    return number;
  }

  private isTainted({ extents }: Run): boolean {
    return extents.some(([frame]) => this.plan.tainted.has(frame));
  }

  private runsOf(extents: Extent[]): Run[] {
    if (extents.some(([frame]) => this.plan.collective.has(frame)))
      return [{ extents, fileOffset: 0 }];
    let end = 0;
    return extents.map((extent) => ({
      extents: [extent],
      fileOffset: (end += extent[2]) - extent[2],
    }));
  }

  private planFor(
    from: Origin,
    entry: FileEntry,
    { extents, fileOffset }: Run,
    all: Region[],
  ): PlannedFile {
    const source = from.source(extents);
    const [frame = 0, frameOffset = 0] = extents[0] ?? [];
    const input: Input = {
      attributes: entry,
      size: source.size,
      probe: () => from.probe(entry.path),
      changed: () => false,
      open: () => readerOf(source),
    };
    const regions = regionsWithin(all, fileOffset, source.size);
    const { kind, format, mode } = entry.content;
    return {
      input,
      kind,
      format,
      summary: '',
      // What shared a frame shares one again, in the same order.
      series: { number: frame, position: frameOffset },
      regions,
      mode:
        regions.length === 0 && !codecOf(mode)?.openCoder && mode !== 'store'
          ? 'auto'
          : (mode ?? 'auto'),
    };
  }

  private moved(content: Content): Content {
    const parts: Content[] = [];
    const moved = withExtents(content, (extents) =>
      this.runsOf(extents).flatMap((run): Extent[] => {
        if (!this.isTainted(run))
          return run.extents.map(([frame, ...range]) => [this.newNumber(frame), ...range]);
        const part = this.recoded.get(String(run.extents));
        if (!part) throw damage('a file could not be coded again');
        parts.push(part);
        return part.extents;
      }),
    );
    // A file that keeps some of its frames keeps its share of them too.
    if (parts.reduce((sum, { size }) => sum + size, 0) < extentBytes(allExtents(content)))
      return moved;
    const own = parts.filter((part) => !this.charged.has(part) && this.charged.add(part));
    const total = (field: 'modelBytes' | 'payloadBytes' | 'otherBytes'): number =>
      own.reduce((sum, part) => sum + part[field], 0);
    return {
      ...moved,
      modelBytes: total('modelBytes'),
      payloadBytes: total('payloadBytes'),
      otherBytes: total('otherBytes'),
    };
  }
}
