// What `inspect` returns is a `Viewer`. The app uses all of it; only its `Inspector` is promised.
import type { PathText } from '../base/path-text.js';
import type { Clock, RecordingEvent } from '../formats/recording-facts.js';
import type {
  Comparison,
  ComparisonOptions,
  FileDescription,
  GenomeRecord,
  GenomeRegion,
  Inspector,
  ReadsDescription,
  RecordingDescription,
  SamplePlace,
  Sides,
  Slice,
  VolumeDescription,
} from './views.js';

export type { Clock, RecordingEvent };

export interface RecordingOverview extends RecordingDescription {
  clock: Clock | null;
}

export type VoxelPlace = Extract<SamplePlace, { kind: 'volume' }>;
export type BasePlace = Extract<SamplePlace, { kind: 'genome' }>;

/** A volume's axes: across and down its stored slices as they are shown, and through them. */
export type VoxelAxis = 'x' | 'y' | 'slice';

/** One way to cut a volume. */
export interface Plane {
  name: string;
  across: { axis: VoxelAxis; flipped: boolean };
  down: { axis: VoxelAxis; flipped: boolean };
  through: VoxelAxis;
}

export interface VolumeOverview extends VolumeDescription {
  /** The extent of one volume. `slices` counts the first volume's slices, then the second's. */
  size: Record<VoxelAxis, number>;
  /** The samples in a voxel. */
  components: number;
  /** The plane of the stored slices comes first. */
  planes: Plane[];
  /** Why the other two planes are missing, or are not to scale. */
  planesNote: string | null;
}

export interface Overview extends Omit<FileDescription, 'view'> {
  view: RecordingOverview | VolumeOverview | { kind: 'genome' } | ReadsDescription | null;
  /** Why there is only hex to show. */
  noView: string | null;
  /** Why the original cannot be shown beside the restored samples. */
  originalProblem: string | null;
  /** The file or its series, then their sidecars. */
  files: PathText[];
}

/** Pixels of a section, at full size. */
export interface Area {
  x: number;
  y: number;
  width: number;
  height: number;
}

export interface SectionRequest {
  /** An index into the overview's planes. */
  plane: number;
  /** The place along the plane's `through` axis. */
  index: number;
  volume: number;
  /** All of the section unless given. A smaller area is thinned less. */
  area?: Area;
}

/** Part of a cut through a volume. A thinned pixel that stands for any that differ shows one of them. */
export interface Section extends Slice {
  area: Area;
  whole: Area;
  /** Whether `spacing` gives true millimetres. Otherwise it gives only a pixel's proportions. */
  isToScale: boolean;
  originalProblem: string | null;
}

/** A voxel's exact values, one for each of its samples. NaN where a file has ended. */
export interface VoxelValues extends Sides<number[]> {
  unit: string;
  originalUnit: string;
  /** In millimetres towards the patient's left, back and head. */
  position: [number, number, number] | null;
}

/** A channel's exact value at a time. NaN where there is no sample. */
export interface ChannelValue extends Sides<number> {
  channel: number;
  originalUnit: string;
}

export interface EventList {
  /** In order of time. */
  events: RecordingEvent[];
  /** False when there were too many to list. */
  isWhole: boolean;
}

/** A record of the archive's copy, of the original, or of both. */
export interface RecordPair {
  restored: GenomeRecord | null;
  original: GenomeRecord | null;
}

export interface BytePlace {
  path: PathText;
  offset: number;
}

export interface Proof extends Comparison {
  changes: string[];
  /** Sidecars that differ, or that only one side has. */
  differingSidecars: number;
  /** The missing files that are there, but are broken gzip files. */
  brokenFiles: number;
  /** The files and sidecars whose originals hold other bytes, or are broken gzip files. */
  differingFiles: PathText[];
  /** Those whose originals match all that is kept of them. A gzip that is kept is not compared. */
  identicalFiles: PathText[];
  /** Where each run of differences starts, in order. Very many are thinned out. */
  bytePlaces: BytePlace[];
  samplePlaces: SamplePlace[];
  /** The originals' stamp from before they were read. */
  stamp: string;
}

export interface Viewer extends Inspector {
  overview(): Overview;
  /** Changes whenever an original does. */
  stamp(): string;
  prove(options?: ComparisonOptions): Promise<Proof>;
  /** The sizes of one of the overview's files, and why its original is missing if it is. */
  sizes(path: PathText): Sides<number> & { originalProblem: string | null };
  /** Where a sample is stored. */
  byteOf(place: SamplePlace): BytePlace;

  /** The samples nearest to a time. */
  valuesAt(time: number, channels: number[]): ChannelValue[];
  events(signal?: AbortSignal): Promise<Sides<EventList>>;

  section(request: SectionRequest, options?: ComparisonOptions): Promise<Section>;
  voxel(place: VoxelPlace): VoxelValues;

  /** The restored records, then those that only the original has. Regions count in this list. */
  records(): RecordPair[];
  /** NAME:START-END as `cat --region` takes it, or a range alone within record `shown`. */
  region(text: string, shown: number): GenomeRegion;
  /** The next place with these bases, in either case, going round from `from`. */
  findBases(bases: string, from: BasePlace, signal?: AbortSignal): Promise<BasePlace | null>;
}
