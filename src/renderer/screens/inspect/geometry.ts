export interface Point {
  x: number;
  y: number;
}

export interface Size {
  width: number;
  height: number;
}

export type Painter = (context: CanvasRenderingContext2D, size: Size) => void;

export const WHEEL_PIXELS_PER_DOUBLING = 300;

/** The least of 1, 2, 5, 10, 20 and so on, or of their fractions, that reaches the value. */
export function roundStep(value: number): number {
  const power = 10 ** Math.floor(Math.log10(value));
  return power * ([1, 2, 5].find((step) => step * power >= value) ?? 10);
}

const QUANTILE_SAMPLES = 4096;

/** The values at these fractions of the sorted data, from a spread of its finite values. */
export function quantiles(values: ArrayLike<number>, ...fractions: number[]): number[] {
  // An odd stride does not fall into step with an image's rows.
  const stride = Math.floor(values.length / QUANTILE_SAMPLES) | 1;
  const taken = new Float32Array(Math.ceil(values.length / stride));
  let length = 0;
  for (let at = 0; at < values.length; at += stride) {
    if (Number.isFinite(values[at])) taken[length++] = values[at] as number;
  }
  const sorted = taken.subarray(0, length).sort();
  return fractions.map((fraction) => sorted[Math.round(fraction * (length - 1))] ?? 0);
}
