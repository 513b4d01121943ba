import { groupsOf, sum } from '../../base/collections.js';
import { parentOf } from '../../base/path-text.js';
import type { Codec } from '../../codecs/codec.js';
import type { Piece } from '../../codecs/coder.js';
import { codecOf, specialistFor } from '../../codecs/registry.js';
import { cutIntoBlocks, partitionFile } from '../../layout/blocks.js';
import { isCompressed } from '../../layout/chunk-regions.js';
import type { DataKind } from '../../layout/data-kinds.js';
import type { Region, Shape } from '../../layout/shape.js';
import type { Mode } from '../../modes.js';
import type { Input } from '../scan/input.js';
import type { UnwrappedFile } from '../unwrap/unwrapped-file.js';

/** A shorter piece shares a frame with others of its shape. */
export const OWN_FRAME_BYTES = 256 * 1024;

export interface PlannedFile {
  input: Input;
  kind: DataKind;
  format: string;
  summary: string;
  layout?: string;
  /** Series are coded in the order of their `number`. The catalog has their `id`, where there is one. */
  series?: {
    number: number;
    id?: number;
    position: number;
    isArray?: boolean;
    orientation?: string;
  };
  /** See `Recognition`. */
  hasMembers?: boolean;
  /** The ranges that have a shape. */
  regions: Region[];
  /** Where it has too many to keep, `regions` has only one, and this finds them all again. */
  allRegions?: () => Region[];
  mode: Mode;
  /** Why it is not coded as one might expect. */
  reason?: string;
  /** Something is wrong with the file itself. */
  warning?: string;
  /** The file whose streams the input has expanded. */
  unwrapped?: UnwrappedFile;
}

export function bytesOf(files: PlannedFile[]): number {
  return sum(files, ({ input }) => input.size);
}

/** Whether it holds compressed samples or other files. */
export function isContainer({ hasMembers, regions }: PlannedFile): boolean {
  return hasMembers === true || regions.some(isCompressed);
}

/**
 * Some anonymisers give each slice a series UID of its own. So lone slices of one folder, size and
 * orientation become one series, unless they all lie in one place.
 */
function joinLoneSlices(files: PlannedFile[]): void {
  const slices = files.filter(({ format, series }) => format === 'DICOM' && series);
  const lone = groupsOf(slices, ({ series }) => series?.number).flatMap((all) =>
    all.length === 1 ? all : [],
  );
  const outlineOf = ({ input, summary, series }: PlannedFile): string =>
    JSON.stringify([parentOf(input.attributes.path), summary, series?.orientation]);
  for (const alike of groupsOf(lone, outlineOf)) {
    const first = alike[0]?.series;
    if (!first || alike.every(({ series }) => series?.position === first.position)) continue;
    for (const file of alike)
      file.series &&= { ...file.series, number: first.number, id: first.id };
  }
}

/** Each series by position, then the rest as they were found. */
export function inCodingOrder(files: PlannedFile[]): PlannedFile[] {
  joinLoneSlices(files);
  return files.sort(({ series: a }, { series: b }) =>
    a && b ? a.number - b.number || a.position - b.position : Number(!a) - Number(!b),
  );
}

function holds(shape: Shape, kind: Shape['kind'] | undefined): boolean {
  if (shape.kind === 'records') return shape.parts.some((part) => part.kind === kind);
  if (shape.kind === 'decimals') return kind === (shape.slice ? 'volume' : 'recording');
  if (shape.kind !== 'chunks') return shape.kind === kind;
  return shape.arrays.some(({ role }) => role && (role === 'volume' ? role : 'recording') === kind);
}

/** Whether a mode can take a file with these regions. */
export function modeApplies(mode: Mode, regions: Region[]): boolean {
  const codec = codecOf(mode);
  return !codec || !!codec.regionsOf || regions.some(({ shape }) => holds(shape, codec.specialty));
}

type ModeAndRegions = Pick<PlannedFile, 'mode' | 'regions'>;

/** The codec that codes this file, or some of it, together with the job's others, if one does. */
export function collectionCodecOf({ mode, regions }: ModeAndRegions): Codec | undefined {
  const isCollected = (codec: Codec | undefined): boolean => codec?.openCoder !== undefined;
  const codecs =
    mode === 'auto' ? regions.map(({ shape }) => specialistFor(shape)) : [codecOf(mode)];
  return codecs.find(isCollected);
}

/** A file's regions as the codec of its mode sees them. */
export function regionsToCode(file: ModeAndRegions, fileBytes: number): Region[] {
  return codecOf(file.mode)?.regionsOf?.(file.regions, fileBytes) ?? file.regions;
}

export type Cuttable = Pick<PlannedFile, 'mode' | 'regions' | 'allRegions' | 'series'> & {
  input: { size: number };
};

/** All of a file, in order, in pieces that each fit a frame. */
export function* piecesOf(file: Cuttable): Generator<Piece> {
  const { size } = file.input;
  const regions = regionsToCode({ ...file, regions: file.allRegions?.() ?? file.regions }, size);
  const group = file.series ? `series ${file.series.number}` : 'loose';
  // The slices of a series, and the pages of one file, are parts of one volume.
  const isPart = file.series !== undefined || regions.length > 1;
  const hasSamples = regions.some(({ shape }) => shape.kind !== 'bytes');
  for (const region of partitionFile(regions, size)) {
    // Headers and tails are not samples, whatever the file's mode.
    const mode = hasSamples && region.shape.kind === 'bytes' ? 'auto' : file.mode;
    for (const { offset, length, shape } of cutIntoBlocks(region)) {
      const shares = isPart || length < OWN_FRAME_BYTES || shape.kind === 'chunks';
      yield { offset, length, shape, mode, group: shares ? group : undefined };
    }
  }
}
