/** What a viewer needs to know of a file beyond its regions. Nothing here identifies a patient. */
export type Facts = RecordingFacts | VolumeFacts;

/** A stored value `v` stands for `v * slope + intercept` of `unit`, which is empty when unknown. */
export interface Scale {
  slope: number;
  intercept: number;
  unit: string;
}

export const UNSCALED: Scale = { slope: 1, intercept: 0, unit: '' };

/** A scale from header fields. One that is absent, flat or not finite leaves values as stored. */
export function scaleOf(slope: number, intercept: number, unit: string): Scale {
  const usable = Number.isFinite(slope) && slope !== 0 && Number.isFinite(intercept);
  return usable ? { slope, intercept, unit } : UNSCALED;
}

export interface ChannelFacts extends Scale {
  name: string;
}

/** Records that follow each other without a pause, up to the next stretch's first. */
export interface Stretch {
  firstRecord: number;
  startSeconds: number;
}

/** Describes a file's one region, which has a recording's shape. */
export interface RecordingFacts {
  kind: 'recording';
  /** One for each channel of the shape. */
  channels: ChannelFacts[];
  /** Null when the file states no rate. */
  recordSeconds: number | null;
  /** Present when the recording may have gaps. */
  stretches?: Stretch[];
}

/** A direction in the patient: towards the left, the back and the head. */
export type Direction = [left: number, posterior: number, superior: number];

/** How stored pixels become a picture. `inverted` is grey with the lowest value white. */
export type Colour = 'grey' | 'inverted' | 'rgb' | 'ybr';

/** Describes the slices in a file's regions, which have a volume's shape. */
export interface VolumeFacts {
  kind: 'volume';
  scale: Scale;
  colour: Colour;
  /** Above 1, each picture is this many consecutive slices, one for each component. */
  planes: number;
  /** The distance between columns and between rows. */
  spacing?: [number, number];
  /** Where rising column numbers and rising row numbers lead. */
  directions?: [Direction, Direction];
  /** Whether the directions are only the format's custom, so that left and right are not sure. */
  directionsAssumed?: boolean;
  /** The bits of a sample that hold its value; the others may hold overlays. */
  valueBits?: { count: number; shift: number };
  /** The display window that the file suggests. */
  window?: { centre: number; width: number };
}

export const PLAIN_VOLUME: VolumeFacts = {
  kind: 'volume',
  scale: UNSCALED,
  colour: 'grey',
  planes: 1,
};

export function colourOf(components: number): Colour {
  return components === 3 || components === 4 ? 'rgb' : 'grey';
}

export function spacingOf(
  across: number | undefined,
  down: number | undefined,
): VolumeFacts['spacing'] {
  const spacing: [number, number] = [Math.abs(across ?? 0), Math.abs(down ?? 0)];
  return spacing.every((step) => step > 0 && Number.isFinite(step)) ? spacing : undefined;
}

/** Directions from two vectors, whose axes `signs` turns into left, posterior and superior. */
export function directionsOf(
  across: readonly number[],
  down: readonly number[],
  signs: Direction = [1, 1, 1],
): VolumeFacts['directions'] {
  const turn = ([x = NaN, y = NaN, z = NaN]: readonly number[]): Direction => {
    const length = Math.hypot(x, y, z);
    return [(x * signs[0]) / length, (y * signs[1]) / length, (z * signs[2]) / length];
  };
  const directions: [Direction, Direction] = [turn(across), turn(down)];
  return directions.flat().every(Number.isFinite) ? directions : undefined;
}
