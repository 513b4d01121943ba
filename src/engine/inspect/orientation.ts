import type { Direction, Turn } from '../formats/volume-facts.js';
import type { EdgeLabels } from './views.js';

export interface Orientation extends Turn {
  /** The standard view that it comes closest to. */
  view?: keyof typeof VIEWS;
  edges: EdgeLabels | null;
}

/** Where the screen's right and bottom lie in the views that radiologists read. */
const VIEWS: Record<'Axial' | 'Coronal' | 'Sagittal', [right: Direction, down: Direction]> = {
  Axial: [
    [1, 0, 0],
    [0, 1, 0],
  ],
  Coronal: [
    [1, 0, 0],
    [0, 0, -1],
  ],
  Sagittal: [
    [0, 1, 0],
    [0, 0, -1],
  ],
};

export function dot(a: Direction, b: Direction): number {
  return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}

/** The point that lies `length` along a direction from another. */
export function moved(from: Direction, along: Direction, length: number): Direction {
  return [from[0] + along[0] * length, from[1] + along[1] * length, from[2] + along[2] * length];
}

/** The letters for where an axis of a view comes from, and where it leads. */
function ends([left, posterior]: Direction): [string, string] {
  if (left) return ['R', 'L'];
  return posterior ? ['A', 'P'] : ['S', 'I'];
}

/** The turn that brings a slice closest to a standard view. */
export function orientationOf(directions: [Direction, Direction] | undefined): Orientation {
  let best: Orientation = { swapped: false, flipX: false, flipY: false, edges: null };
  if (!directions) return best;
  let bestFit = 0;
  for (const view of ['Axial', 'Coronal', 'Sagittal'] as const) {
    const [right, down] = VIEWS[view];
    for (const swapped of [false, true]) {
      const alongX = dot(directions[swapped ? 1 : 0], right);
      const alongY = dot(directions[swapped ? 0 : 1], down);
      const fit = Math.abs(alongX * alongY);
      if (fit <= bestFit) continue;
      const [[left, rightEdge], [top, bottom]] = [ends(right), ends(down)];
      const edges = { left, right: rightEdge, top, bottom };
      [best, bestFit] = [{ swapped, flipX: alongX < 0, flipY: alongY < 0, view, edges }, fit];
    }
  }
  return best;
}
