import type { Archive } from '../archive/archive.js';
import {
  allExtents,
  isFile,
  withExtents,
  type Content,
  type Entry,
  type Extent,
  type FileEntry,
} from '../archive/entry.js';
import { extentBytes } from '../archive/extent.js';
import { buildDataFrame } from '../archive/frame.js';
import { damage } from '../errors.js';
import { recognise } from '../formats/recognise.js';
import { BYTES, type Shape } from '../layout/shape.js';
import { readerOf, type Input } from './input.js';
import type { Job } from './job.js';
import { Packer } from './packer.js';
import { Planner, type PlannedFile } from './plan.js';
import { closure, framesOfEntry, type RemovalPlan } from './removal-plan.js';
import type { FrameOutput } from './sink.js';

/** Extents that move together: one alone, or all of a file that the grammar coded. */
interface Run {
  extents: Extent[];
  fileOffset: number;
}

/** A gzip recipe is plain bytes, whatever the content beside it. */
function asRecipe(entry: FileEntry): FileEntry {
  return { ...entry, content: { ...entry.content, kind: 'other', mode: 'zstd' } };
}

/** Carries files from one archive to another: clean frames are copied, and the rest is coded again. */
export class Transplant {
  private readonly newNumbers = new Map<number, number>();
  private readonly recoded = new Map<string, Content>();
  private readonly charged = new Set<Content>();

  constructor(
    private readonly plan: RemovalPlan,
    private readonly job: Job,
  ) {}

  /** Moves the entries of one commit, and returns them as the new archive has them. */
  async move(
    from: Archive,
    entries: Entry[],
    output: FrameOutput,
    before?: Archive,
  ): Promise<Entry[]> {
    await this.copyFrames(from, entries, output);
    const plans = new Map<string, PlannedFile>();
    for (const entry of entries.filter(isFile)) {
      withExtents(entry.content, (extents) => {
        const owner = extents === entry.content.extents ? entry : asRecipe(entry);
        for (const run of this.runsOf(extents)) {
          const key = String(run.extents);
          if (this.isTainted(run) && !this.recoded.has(key))
            plans.set(key, this.planFor(from, owner, run));
        }
        return extents;
      });
    }

    const ordered = [...plans.values()].sort(
      ({ series: a }, { series: b }) =>
        (a?.number ?? 0) - (b?.number ?? 0) || (a?.position ?? 0) - (b?.position ?? 0),
    );
    const { job } = this;
    const { files } = await new Packer({ job, planner: new Planner(job), output, before }).pack(
      ordered,
    );
    const contents = new Map(files.map((file) => [file.plan, file.entry().content]));
    for (const [key, plan] of plans) {
      const content = contents.get(plan);
      if (content) this.recoded.set(key, content);
    }
    return entries.map((entry) =>
      isFile(entry) ? { ...entry, content: this.moved(entry.content) } : entry,
    );
  }

  private async copyFrames(from: Archive, entries: Entry[], output: FrameOutput): Promise<void> {
    const { needs, tainted } = this.plan;
    const clean = entries.flatMap(framesOfEntry).filter((frame) => !tainted.has(frame));
    const wanted = [...closure(clean, (frame) => needs[frame] ?? [])].sort((a, b) => a - b);
    this.job.begin('packing', 0, wanted.length);
    for (const number of wanted.filter((frame) => !this.newNumbers.has(frame))) {
      const frame = from.frames.parse(number);
      const renumbered = { ...frame, needs: frame.needs.map((needed) => this.newNumber(needed)) };
      this.newNumbers.set(number, output.append(buildDataFrame(renumbered)));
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
    if (extents.some(([frame]) => this.plan.grammar.has(frame)))
      return [{ extents, fileOffset: 0 }];
    let end = 0;
    return extents.map((extent) => ({
      extents: [extent],
      fileOffset: (end += extent[2]) - extent[2],
    }));
  }

  private planFor(from: Archive, entry: FileEntry, { extents, fileOffset }: Run): PlannedFile {
    const source = from.source(extents);
    const [frame = 0, frameOffset = 0] = extents[0] ?? [];
    const input: Input = {
      attributes: entry,
      size: source.size,
      probe: () => from.probe(entry.path),
      changed: () => false,
      open: () => readerOf(source),
    };
    const shape = this.shapeAt(input, entry, fileOffset);
    const { kind, format, mode } = entry.content;
    return {
      input,
      kind,
      format,
      summary: '',
      // What shared a frame shares one again, in the same order.
      series: { number: frame, position: frameOffset },
      regions: shape === BYTES ? [] : [{ offset: 0, length: source.size, shape }],
      mode: shape === BYTES && mode !== 'grammar' && mode !== 'store' ? 'auto' : (mode ?? 'auto'),
    };
  }

  private shapeAt(input: Input, { content }: FileEntry, fileOffset: number): Shape {
    if (content.kind === 'other') return BYTES;
    const { regions } = recognise(input.probe(), { layout: content.layout });
    const region = regions.find(
      ({ offset, length }) => offset <= fileOffset && fileOffset < offset + length,
    );
    return region?.shape ?? BYTES;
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
