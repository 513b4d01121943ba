import { randomUUID } from 'node:crypto';
import { sum } from '../../base/collections.js';
import type { Recognition } from '../../formats/recognition.js';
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

  constructor(
    private readonly job: Job,
    private readonly firstSeries = 0,
  ) {}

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

  private layoutOf({ attributes: { path } }: Input): string | undefined {
    const { layout, layoutByPath = {} } = this.job.options;
    return Object.hasOwn(layoutByPath, path) ? layoutByPath[path] : layout;
  }

  private planOf(input: Input, recognition: Recognition): PlannedFile {
    const { mode = 'auto', modeByKind, modeByPath = {} } = this.job.options;
    const { kind, format, summary, layout, regions, series, reason } = recognition;
    const { path } = input.attributes;
    const asked = (Object.hasOwn(modeByPath, path) ? modeByPath[path] : modeByKind?.[kind]) ?? mode;
    const applies = modeApplies(asked, regions);
    const refusal = applies ? undefined : `The ${asked} mode cannot take this file.`;
    return {
      input,
      kind,
      format,
      summary,
      layout,
      series: series && { number: this.seriesNumber(series.key), position: series.position },
      regions,
      mode: applies ? asked : 'auto',
      reason:
        [refusal, reason, mostlyNoSamples(input.size, regions, asked)].filter(Boolean).join(' ') ||
        undefined,
    };
  }

  private seriesNumber(key: string): number {
    const number = this.seriesNumbers.get(key) ?? this.firstSeries + this.seriesNumbers.size;
    this.seriesNumbers.set(key, number);
    return number;
  }
}
