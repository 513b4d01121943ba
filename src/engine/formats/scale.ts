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
