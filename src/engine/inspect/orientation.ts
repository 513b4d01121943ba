import type { Direction, VolumeFacts } from '../formats/facts.js';
import type { EdgeLabels } from './views.js';

/** How stored columns and rows are turned for showing. The flips follow the swap. */
export interface Orientation {
  swapped: boolean;
  flipX: boolean;
  flipY: boolean;
  edges: EdgeLabels | null;
}

/** Where the screen's right and bottom lie in the views that radiologists read. */
const VIEWS: Record<'axial' | 'coronal' | 'sagittal', [right: Direction, down: Direction]> = {
  axial: [
    [1, 0, 0],
    [0, 1, 0],
  ],
  coronal: [
    [1, 0, 0],
    [0, 0, -1],
  ],
  sagittal: [
    [0, 1, 0],
    [0, 0, -1],
  ],
};

function dot(a: Direction, b: Direction): number {
  return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}

/** The letters for where an axis of a view comes from, and where it leads. */
function ends([left, posterior]: Direction): [string, string] {
  if (left) return ['R', 'L'];
  return posterior ? ['A', 'P'] : ['S', 'I'];
}

/** The turn that brings a slice closest to a standard view. */
export function orientationOf(directions: VolumeFacts['directions']): Orientation {
  let best: Orientation = { swapped: false, flipX: false, flipY: false, edges: null };
  if (!directions) return best;
  let bestFit = 0;
  for (const [right, down] of Object.values(VIEWS)) {
    for (const swapped of [false, true]) {
      const alongX = dot(directions[swapped ? 1 : 0], right);
      const alongY = dot(directions[swapped ? 0 : 1], down);
      const fit = Math.abs(alongX * alongY);
      if (fit <= bestFit) continue;
      const [[left, rightEdge], [top, bottom]] = [ends(right), ends(down)];
      const edges = { left, right: rightEdge, top, bottom };
      [best, bestFit] = [{ swapped, flipX: alongX < 0, flipY: alongY < 0, edges }, fit];
    }
  }
  return best;
}

/** Where a stored pixel is shown. */
export function shownAt(
  { swapped, flipX, flipY }: Orientation,
  { columns, rows }: { columns: number; rows: number },
  column: number,
  row: number,
): { x: number; y: number } {
  const [x, y, width, height] = swapped
    ? [row, column, rows, columns]
    : [column, row, columns, rows];
  return { x: flipX ? width - 1 - x : x, y: flipY ? height - 1 - y : y };
}
