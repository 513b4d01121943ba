import { randomUUID } from 'node:crypto';
import { sha256 } from '../../base/bytes.js';
import { sum } from '../../base/collections.js';
import { globTable } from '../../base/globs.js';
import { parentOf } from '../../base/path-text.js';
import type { Recognition } from '../../formats/recognition.js';
import { isCompressed, withoutBombs } from '../../layout/chunk-regions.js';
import type { Region } from '../../layout/shape.js';
import type { Mode } from '../../modes.js';
import { mapInOrder } from '../../runtime/map-in-order.js';
import type { Job } from '../job.js';
import type { DiskInput, Input } from '../scan/input.js';
import {
  collectionCodecOf,
  inCodingOrder,
  modeApplies,
  regionsToCode,
  type Cuttable,
  type PlannedFile,
} from './planned-file.js';
import { recogniseFilesTask, recogniseOrExplain } from './recognise-task.js';

/** A header this long is worth a word where it outweighs the samples. */
const LONG_HEADER_BYTES = 64 * 1024;
/** Fewer files are recognised sooner than the threads start. */
const MANY_FILES = 512;
const FILES_PER_TASK = 128;
/** More would only make a drive seek, and each thread must first compile the recognisers. */
const TASKS_AT_ONCE = 4;

/** Beyond this much in the lists of all its files' chunks, a job makes each list again when it needs it. */
const KEPT_TABLE_BYTES = 48 * 1024 * 1024;
const SHORT_TABLE_BYTES = 1024;
const SERIES_ID_BYTES = 6;

/** Why a file may show a general mode though it has samples. */
function mostlyNoSamples(size: number, regions: Region[], mode: Mode): string | undefined {
  const coded = regions.length > 0 ? regionsToCode({ mode, regions }, size) : [];
  const rest = size - sum(coded, ({ length }) => length);
  if (coded.length === 0 || rest < Math.max(LONG_HEADER_BYTES, size / 2)) return undefined;
  const samples = regions[0]?.shape.kind === 'volume' ? 'image' : 'samples';
  return `Most of it lies outside its ${samples}, and is coded as plain bytes.`;
}

/** Recognises files and chooses their modes. */
export class Planner {
  private readonly seriesNumbers = new Map<string, number>();
  private tableBytes = 0;
  private readonly layoutByGlob: (path: string) => string | undefined;
  private readonly modeByGlob: (path: string) => Mode | undefined;

  constructor(
    private readonly job: Job,
    /** A series that several jobs each see some of must be numbered by its name. */
    private readonly firstSeries: number | 'by-name' = 0,
    private readonly options = job.options,
  ) {
    this.layoutByGlob = globTable(options.layoutByGlob);
    this.modeByGlob = globTable(options.modeByGlob);
  }

  /** A planner that knows the same series, and tells this one of no new ones. */
  fork(): Planner {
    const planner = new Planner(this.job, this.firstSeries, this.options);
    for (const [key, number] of this.seriesNumbers) planner.seriesNumbers.set(key, number);
    return planner;
  }

  planOne(input: Input): PlannedFile {
    return this.planOf(
      input,
      recogniseOrExplain(() => input.probe(), this.layoutOf(input)),
    );
  }

  /** The plans, in the order in which they are to be coded. */
  async plan(inputs: DiskInput[]): Promise<PlannedFile[]> {
    const { job } = this;
    const files: PlannedFile[] = [];
    if (inputs.length >= MANY_FILES) {
      job.pool.start();
      for await (const recognitions of this.recogniseOnPool(inputs)) {
        for (const one of recognitions) files.push(this.planOf(inputs[files.length] as Input, one));
        await job.advance();
      }
    } else {
      let blockBytes = 0;
      for (const input of inputs) {
        const plan = this.planOne(input);
        files.push(plan);
        // The threads that will code its blocks can start meanwhile.
        if (!collectionCodecOf(plan)) job.pool.expect((blockBytes += input.size));
        await job.advance();
      }
    }
    return inCodingOrder(files);
  }

  private recogniseOnPool(inputs: DiskInput[]): AsyncIterable<Recognition[]> {
    const planner = randomUUID();
    const tasks = Array(Math.ceil(inputs.length / FILES_PER_TASK)).keys();
    return mapInOrder(tasks, TASKS_AT_ONCE, (task) => {
      const files = inputs
        .slice(task * FILES_PER_TASK, (task + 1) * FILES_PER_TASK)
        .map((input) => ({
          location: input.location,
          size: input.size,
          layout: this.layoutOf(input),
        }));
      return this.job.pool.run(recogniseFilesTask, { planner, files });
    });
  }

  layoutOf({ attributes: { path } }: Input): string | undefined {
    const { layout, layoutByPath = {} } = this.options;
    return Object.hasOwn(layoutByPath, path)
      ? layoutByPath[path]
      : (this.layoutByGlob(path) ?? layout);
  }

  /** `fileBytes` is the size on disk of a file whose streams the input has expanded. */
  planAs(input: Input, recognition: Recognition, fileBytes = input.size): PlannedFile {
    const { kind, format, summary, layout, series, hasMembers, reason } = recognition;
    const { mode, regions, asked } = this.cuttable(input, recognition, input.size, fileBytes);
    const reasons = [
      mode !== asked && `The ${asked} mode cannot take this file.`,
      reason,
      regions.length < recognition.regions.length
        ? this.whyNotUnwrapped()
        : mostlyNoSamples(input.size, regions, asked),
    ];
    return {
      input,
      kind,
      format,
      summary,
      layout,
      series: series && {
        ...this.numbersOf(series.key, input),
        position: series.position,
        isArray: series.isArray,
        orientation: series.orientation,
      },
      hasMembers,
      regions,
      mode,
      reason: reasons.filter(Boolean).join(' ') || undefined,
    };
  }

  /** How `size` bytes of a file would be coded, if they were as recognised. It numbers no series. */
  cuttable(
    { attributes: { path }, size: ownBytes }: Input,
    { kind, regions: found }: Recognition,
    size: number,
    fileBytes = ownBytes,
  ): Cuttable & { asked: Mode } {
    const { mode = 'auto', modeByKind, modeByPath = {}, unwrap } = this.options;
    const asked =
      (Object.hasOwn(modeByPath, path)
        ? modeByPath[path]
        : (this.modeByGlob(path) ?? modeByKind?.[kind])) ?? mode;
    const wanted = unwrap === 'off' ? found.filter((region) => !isCompressed(region)) : found;
    const regions = withoutBombs(wanted, fileBytes);
    return { input: { size }, regions, asked, mode: modeApplies(asked, regions) ? asked : 'auto' };
  }

  private whyNotUnwrapped(): string {
    return this.options.unwrap === 'off'
      ? 'Its compressed data stays as it is, because unwrapping is off.'
      : 'Some of its compressed data stays as it is, because it holds too much for its size.';
  }

  /** The plan of a file as it lies on disk, which can be recognised again. */
  private planOf(input: Input, recognition: Recognition): PlannedFile {
    const plan = this.planAs(input, recognition);
    const { regions } = plan;
    const bytes = sum(regions, ({ shape }) =>
      shape.kind === 'chunks' ? shape.table.byteLength : 0,
    );
    if (bytes < SHORT_TABLE_BYTES || (this.tableBytes += bytes) <= KEPT_TABLE_BYTES) return plan;
    const allRegions = (): Region[] => {
      const again = recogniseOrExplain(() => input.probe(), this.layoutOf(input));
      return this.cuttable(input, again, input.size).regions;
    };
    const { shape, ...first } = regions.find(isCompressed) ?? (regions[0] as Region);
    const outline = shape.kind === 'chunks' ? { ...shape, table: new Float64Array() } : shape;
    return { ...plan, regions: [{ ...first, shape: outline }], allRegions };
  }

  private numbersOf(key: string, input: Input): { number: number; id: number } {
    const number = this.seriesNumbers.get(key) ?? this.seriesNumbers.size;
    this.seriesNumbers.set(key, number);
    if (this.firstSeries !== 'by-name') return { number, id: this.firstSeries + number };
    // The key names the folder on disk, which a copy of the sources does not share.
    const name = key.split(input.probe().folder).join(parentOf(input.attributes.path));
    return { number, id: sha256(Buffer.from(name)).readUIntBE(0, SERIES_ID_BYTES) };
  }
}
