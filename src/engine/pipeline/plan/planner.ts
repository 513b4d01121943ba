import { causeOf } from '../../base/errors.js';
import type { Piece } from '../../codecs/coder.js';
import { recognise } from '../../formats/recognise.js';
import type { Recognition } from '../../formats/recognition.js';
import { coverFile, cutIntoBlocks } from '../../layout/blocks.js';
import type { DataKind } from '../../layout/data-kinds.js';
import { BYTES, wordsOf, type Region } from '../../layout/shape.js';
import type { Mode } from '../../modes.js';
import type { CodingOptions } from '../../options.js';
import type { Job } from '../job.js';
import type { DiskInput, Input } from '../scan/input.js';
import type { UnwrappedGzip } from '../unwrap/unwrapped-file.js';

/** A shorter stretch shares a frame with its like. */
const OWN_FRAME_BYTES = 256 * 1024;
/** A header this long is worth a word where it outweighs the samples. */
const LONG_HEADER_BYTES = 64 * 1024;
const GPX_MODES: Mode[] = ['gpx', 'same-lane', 'high-first', 'residual'];

export interface PlannedFile {
  input: Input;
  kind: DataKind;
  format: string;
  summary: string;
  layout?: string;
  series?: { number: number; position: number };
  /** The stretches that have a shape. */
  regions: Region[];
  mode: Mode;
  /** Why it is not coded as one might expect. */
  reason?: string;
  /** Something is wrong with the file itself. */
  warning?: string;
  /** The gzip file whose content the input is. */
  gzip?: UnwrappedGzip;
  /** The gzip file whose content the input is guessed to be, until that file has been read. */
  previewOf?: DiskInput;
}

export type PlannedPiece = Omit<Piece, 'file' | 'bytes'> & { length: number };

/** Whether a mode can take a file with these regions. */
export function modeApplies(mode: Mode, regions: Region[]): boolean {
  const needed = mode === 'waveform' ? 'recording' : mode === 'volume' ? 'volume' : undefined;
  return !needed || regions.some(({ shape }) => shape.kind === needed);
}

function recogniseInput(input: Input, options: CodingOptions): Recognition {
  const { layoutByPath = {} } = options;
  const { path } = input.attributes;
  const layout = Object.hasOwn(layoutByPath, path) ? layoutByPath[path] : options.layout;
  try {
    return recognise(input.probe(), { layout });
  } catch (error) {
    // Whether the file can be read at all shows when it is packed.
    const reason = `It could not be examined: ${causeOf(error)}.`;
    return { kind: 'other', format: '', summary: '', regions: [], reason };
  }
}

/** Why a file may show a general mode though it has samples. */
function mostlyNoSamples(size: number, regions: Region[], mode: Mode): string | undefined {
  const [first] = regions;
  if (!first || first.shape.kind === 'sequence' || ['zstd', 'store', 'grammar'].includes(mode))
    return undefined;
  const rest = regions.reduce((left, { length }) => left - length, size);
  if (rest < Math.max(LONG_HEADER_BYTES, size / 2)) return undefined;
  const samples = first.shape.kind === 'volume' ? 'image' : 'samples';
  return `Most of it lies outside its ${samples}, and is coded as plain bytes.`;
}

/** Each series by position, then the rest as they were found. */
export function inCodingOrder(files: PlannedFile[]): PlannedFile[] {
  return files.sort(({ series: a }, { series: b }) =>
    a && b ? a.number - b.number || a.position - b.position : Number(!a) - Number(!b),
  );
}

/** Recognises files and chooses their modes. */
export class Planner {
  private readonly seriesNumbers = new Map<string, number>();

  constructor(
    private readonly job: Job,
    private readonly firstSeries = 0,
  ) {}

  planOne(input: Input): PlannedFile {
    const { mode = 'auto', modeByKind, modeByPath = {} } = this.job.options;
    const { kind, format, summary, layout, regions, series, reason } = recogniseInput(
      input,
      this.job.options,
    );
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

  async plan(inputs: Input[]): Promise<PlannedFile[]> {
    const files: PlannedFile[] = [];
    for (const input of inputs) {
      files.push(this.planOne(input));
      await this.job.advance();
    }
    return inCodingOrder(files);
  }

  private seriesNumber(key: string): number {
    const number = this.seriesNumbers.get(key) ?? this.firstSeries + this.seriesNumbers.size;
    this.seriesNumbers.set(key, number);
    return number;
  }
}

export function usesGrammar({ mode, regions }: PlannedFile): boolean {
  return (
    mode === 'grammar' ||
    (mode === 'auto' && regions.some(({ shape }) => shape.kind === 'sequence'))
  );
}

function regionsFor(file: PlannedFile): Region[] {
  const { mode, regions, input } = file;
  const whole = { offset: 0, length: input.size };
  if (usesGrammar(file))
    return [{ ...whole, shape: regions[0]?.shape.kind === 'sequence' ? regions[0].shape : BYTES }];
  if (mode === 'zstd' || mode === 'store') return [];
  if (!GPX_MODES.includes(mode)) return regions;
  const samples = regions.length > 0 ? regions : [{ ...whole, shape: BYTES }];
  return samples.map((region) => ({ ...region, shape: wordsOf(region.shape) }));
}

/** All of a file, in order, in pieces that each fit a frame. */
export function* piecesOf(file: PlannedFile): Generator<PlannedPiece> {
  const regions = regionsFor(file);
  const group = file.series ? `series ${file.series.number}` : 'loose';
  // The slices of a series, and the pages of one file, are parts of one volume.
  const isPart = file.series !== undefined || regions.length > 1;
  for (const region of coverFile(regions, file.input.size)) {
    // Headers and tails are no samples, whatever the file's mode.
    const isHeader = regions.length > 0 && region.shape.kind === 'bytes' && !usesGrammar(file);
    const mode = isHeader ? 'auto' : file.mode;
    for (const piece of cutIntoBlocks(region)) {
      const shares = isPart || piece.length < OWN_FRAME_BYTES;
      yield { ...piece, mode, group: shares ? group : undefined };
    }
  }
}
