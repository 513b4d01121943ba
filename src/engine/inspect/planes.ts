import type { Direction } from '../formats/volume-facts.js';
import { dot, moved, orientationOf } from './orientation.js';
import type { Picture } from './picture.js';
import type { Plane, VoxelAxis } from './viewer.js';
import type { EdgeLabels } from './views.js';

/** Headers round their numbers, so lengths and directions agree only to about this share. */
const TOLERANCE = 0.02;
const LETTERS = { x: 'X', y: 'Y', slice: 'Z' };

/** A plane, and how its sections are drawn. */
export interface Cut {
  plane: Plane;
  edges: EdgeLabels | null;
  spacing: [number, number] | null;
  isToScale: boolean;
}

export interface Planes {
  size: Record<VoxelAxis, number>;
  cuts: Cut[];
  note: string | null;
}

/** How one slice follows another, or why they make no volume. */
type Sequence = { step?: number; direction?: Direction; warning?: string } | { refusal: string };

export const NOT_PARALLEL = 'Its slices differ in size or direction, so they make no other planes.';

export function areParallel(a: Picture, b: Picture): boolean {
  const [ours, theirs] = [a.facts.directions, b.facts.directions];
  const isAligned = (axis: 0 | 1): boolean =>
    !ours || !theirs || dot(ours[axis], theirs[axis]) > 1 - TOLERANCE ** 2;
  return (
    a.whole.width === b.whole.width &&
    a.whole.height === b.whole.height &&
    isAligned(0) &&
    isAligned(1)
  );
}

function sequenceOf(
  pictureAt: (slice: number) => Picture,
  slices: number,
  knownDistances?: number[],
): Sequence {
  if (slices < 2) return { refusal: 'It has one slice, and so one plane.' };
  const [first, last] = [pictureAt(0), pictureAt(slices - 1)];
  if (!areParallel(first, last)) return { refusal: NOT_PARALLEL };
  const [from, to] = [first.facts.origin, last.facts.origin];
  if (!from || !to)
    return { step: first.facts.sliceSpacing, direction: first.facts.sliceDirection };

  const whole = moved(to, from, -1);
  const length = Math.hypot(...whole);
  const direction = moved([0, 0, 0], whole, 1 / length);
  const distances =
    knownDistances ??
    Array.from({ length: slices }, (_, slice) =>
      dot(pictureAt(slice).facts.origin ?? from, direction),
    );
  const steps = distances.slice(1).map((distance, index) => distance - (distances[index] ?? NaN));
  if (!(length > 0 && steps.every((step) => step > 0))) {
    return {
      refusal: 'Its slices do not follow each other through space, so they make no other planes.',
    };
  }
  const [firstStep = 0] = steps;
  const sequence = { step: length / (slices - 1), direction };
  if (steps.some((step) => Math.abs(step - firstStep) > TOLERANCE * firstStep)) {
    return {
      ...sequence,
      warning: 'Its slices are unevenly spaced, so the other planes are not to scale.',
    };
  }
  const isTilted = first.directions?.some((axis) => Math.abs(dot(axis, direction)) > TOLERANCE);
  return isTilted
    ? { ...sequence, warning: 'Its slices are tilted, so the other planes are sheared.' }
    : sequence;
}

/** The planes of a volume. A series knows its slices' distances without reading them. */
export function planesOf(
  pictureAt: (slice: number) => Picture,
  slices: number,
  distances?: number[],
): Planes {
  const first = pictureAt(0);
  const size = { x: first.whole.width, y: first.whole.height, slice: slices };
  const sequence = sequenceOf(pictureAt, slices, distances);
  const { step, direction, warning } = 'refusal' in sequence ? {} : sequence;
  const directions = { x: first.directions?.[0], y: first.directions?.[1], slice: direction };
  const steps = { x: first.spacing?.[0], y: first.spacing?.[1], slice: step };

  const cutOf = (a: VoxelAxis, b: VoxelAxis, through: VoxelAxis): Cut => {
    const [alongA, alongB] = [directions[a], directions[b]];
    const { swapped, flipX, flipY, view, edges } = orientationOf(
      alongA && alongB && [alongA, alongB],
    );
    const [across, down] = swapped ? [b, a] : [a, b];
    const [width, height] = [steps[across], steps[down]];
    const isSure = !first.facts.directionsAssumed;
    return {
      plane: {
        name: (isSure && view) || LETTERS[across] + LETTERS[down],
        across: { axis: across, flipped: flipX },
        down: { axis: down, flipped: flipY },
        through,
      },
      edges: isSure ? edges : null,
      spacing: width && height ? [width, height] : null,
      isToScale: warning === undefined,
    };
  };
  const stored = cutOf('x', 'y', 'slice');
  if ('refusal' in sequence) return { size, cuts: [stored], note: sequence.refusal };
  return {
    size,
    cuts: [stored, cutOf('x', 'slice', 'y'), cutOf('y', 'slice', 'x')],
    note: warning ?? null,
  };
}
